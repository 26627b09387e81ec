import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import erf, softmax

from ontoshelf.catalog import Book
from ontoshelf.errors import InputError
from ontoshelf.indexing import Index
from ontoshelf.indexing.embeddings import encoding_ahead, vectors_of
from ontoshelf.progress import Progress
from ontoshelf.text import Encoder, Encoders, EncoderSettings, unit
from ontoshelf.text.encoder import download
from ontoshelf.text.encoder.cache import VectorCache
from tests.text import tiny_model
from tests.text.tiny_model import HEADS, NAME, WIDTH, WORDS


class Told(Progress):
    def __init__(self):
        self.steps, self.notes = [], []

    def start(self, step, total=None):
        self.steps.append(str(step))

    def note(self, message):
        self.notes.append(str(message))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOSHELF_CACHE", str(tmp_path / "缓存 cache"))
    for variable in ("ONTOSHELF_ENCODER", "HF_ENDPOINT"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path / "缓存 cache"


@pytest.fixture
def hub(tmp_path, cache):
    tiny_model.write(tmp_path / "model")
    with tiny_model.hub(tmp_path / "model") as server:
        yield server


@pytest.fixture
def silent():
    """The address of a server that accepts and never answers, as a blocked hub seems to."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield f"http://127.0.0.1:{listening.getsockname()[1]}"


def opened(base, model, mirror="", told=None, **options):
    settings = EncoderSettings(model=model, mirror=mirror)
    return Encoders(settings, base, 2, told or Progress()).open(**options)


def bert(tensors, text):
    """The mean of the last layer, computed as BERT's paper has it."""

    def linear(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    x = tensors["embeddings.word_embeddings.weight"][[WORDS.index(c) for c in text]]
    x = x + tensors["embeddings.position_embeddings.weight"][: len(text)]
    x = norm(x + tensors["embeddings.token_type_embeddings.weight"][0], "embeddings")
    at = "encoder.layer.0"
    q, k, v = (
        linear(x, f"{at}.attention.self.{part}").reshape(len(text), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=2) @ v
    mixed = linear(mixed.swapaxes(0, 1).reshape(x.shape), f"{at}.attention.output.dense")
    x = norm(x + mixed, f"{at}.attention.output")
    inner = linear(x, f"{at}.intermediate.dense")
    inner = inner * (1 + erf(inner / np.sqrt(2))) / 2
    return unit(norm(x + linear(inner, f"{at}.output.dense"), f"{at}.output").mean(0))


def test_the_converted_model_computes_what_the_original_does(tmp_path, cache):
    tensors, texts = tiny_model.write(tmp_path / "model"), ["机器学习", "abc", "储能技术", "z"]
    encoder = opened(tmp_path, "model")
    cosines = encoder.unwhitened(texts) @ np.array([bert(tensors, text) for text in texts]).T
    assert cosines.diagonal().min() > 0.998 > cosines[~np.eye(4, dtype=bool)].max()
    assert encoder.encode_query("機器學習") @ encoder.encode(texts)[0] == pytest.approx(1, abs=1e-3)
    assert encoder.encode([]).shape == (0, WIDTH)
    assert encoder.encode(["", "\ud800", "a" * 5000]).shape == (3, WIDTH)


def test_whitening_takes_away_what_all_texts_share(tmp_path, cache):
    tiny_model.write(tmp_path / "model")
    encoder, texts = opened(tmp_path, "model"), ["机器学习", "储能", "技术", "学术", "能"]
    before, after = encoder.unwhitened(texts), encoder.encode(texts)
    assert np.triu(after @ after.T, 1).sum() < np.triu(before @ before.T, 1).sum() - 1
    assert encoder.encode_query(texts[0]) @ after[0] > 0.99


def test_offers_that_were_encoded_ahead_are_not_encoded_again(tmp_path, cache, monkeypatch):
    tiny_model.write(tmp_path / "model")
    encoder, books = opened(tmp_path, "model"), [Book(title="机器学习"), Book(title="储能技术")]
    forward, begun = encoder._forward, threading.Event()
    monkeypatch.setattr(encoder, "_forward", lambda ids: begun.set() or forward(ids))
    with encoding_ahead(books, encoder):
        assert begun.wait(30)
    monkeypatch.setattr(encoder, "_forward", None)
    assert vectors_of(books, encoder).shape == (2, WIDTH)


def test_no_text_is_encoded_twice_by_one_model(tmp_path, cache, monkeypatch):
    tiny_model.write(tmp_path / "model")
    tiny_model.write(tmp_path / "other", seed=1)
    encoder = opened(tmp_path, "model")
    first = encoder.encode(["电池", "金融"])
    again = Encoder(encoder.folder)
    monkeypatch.setattr(again, "load", lambda: pytest.fail("the model was run"))
    assert np.array_equal(again.encode(["金融", "电池"]), first[::-1])
    assert not np.allclose(opened(tmp_path, "other").encode(["电池", "金融"]), first)


def test_the_cache_is_bounded_and_shared(cache):
    def add(number):
        with VectorCache(kept=5) as vectors:
            vectors.add({bytes([number]): b"v"})

    add(0)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(1, 12)))
    with VectorCache() as vectors:
        kept = vectors.get(bytes([number]) for number in range(12))
    assert len(kept) == 5 and bytes([0]) not in kept


def test_a_damaged_cache_is_begun_again_and_an_unusable_one_is_empty(cache):
    cache.mkdir()
    (cache / "vectors.db").write_bytes(b"damaged" * 1000)
    with VectorCache() as vectors:
        assert vectors.get([b"a"]) == {}
        vectors.add({b"a": b"v"})
        assert vectors.get([b"a"]) == {b"a": b"v"}
    shutil.rmtree(cache)
    cache.touch()
    with VectorCache() as vectors:
        vectors.add({b"a": b"v"})
        assert vectors.get([b"a"]) == {}


def test_an_altered_vector_is_made_again(cache):
    with VectorCache() as vectors:
        vectors.add({b"a": b"whole", b"b": b"other"})
    path = cache / "vectors.db"
    path.write_bytes(path.read_bytes().replace(b"whole", b"wrong"))
    with VectorCache() as vectors:
        assert vectors.get([b"a", b"b"]) == {b"b": b"other"}
        vectors.add({b"a": b"whole"})
        assert vectors.get([b"a"]) == {b"a": b"whole"}


def test_a_damaged_model_is_downloaded_again(tmp_path, hub):
    for path in opened(tmp_path, NAME, hub.url, download=True).files:
        path.write_bytes(bytes(path.stat().st_size))
        assert opened(tmp_path, NAME, hub.url) is None
        assert opened(tmp_path, NAME, hub.url, download=True) and any(path.read_bytes())


def test_a_model_is_downloaded_once_when_asked_and_nothing_else_is_sent(tmp_path, hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", hub.url + "/")
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert opened(tmp_path, NAME) is None and not hub.asked
    told = Told()
    assert opened(tmp_path, NAME, told=told, download=True).dimensions == WIDTH
    assert told.steps[0].startswith("Downloading") and not told.notes
    assert all(path.startswith(f"/{NAME}/resolve/main/") for _, path, _ in hub.asked)
    assert "secret" not in str(hub.asked) and "agent/" not in str(hub.asked)
    hub.asked.clear()
    assert opened(tmp_path, NAME, download=True) and not hub.asked


def test_two_first_builds_at_once_both_get_the_model(tmp_path, hub, cache):
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(lambda _: opened(tmp_path, NAME, hub.url, download=True), range(2)))
    assert [path.name for path in (cache / "models").iterdir()] == ["tests--tiny"]


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("tests/absent", lambda folder: None, "127.0.0.1 has no tests/absent/config.json"),
        (NAME, lambda folder: tiny_model.write(folder, model_type="t5"), "Only a BERT model"),
        (NAME, lambda folder: (folder / "model.safetensors").write_text("<html>"), "and whole"),
        (NAME, lambda folder: (folder / "tokenizer.json").write_text("<html>"), "and whole"),
    ],
)
def test_a_model_that_cannot_be_had_is_explained(tmp_path, hub, cache, name, spoil, cause):
    spoil(tmp_path / "model")
    told = Told()
    assert opened(tmp_path, name, hub.url, told, download=True) is None
    assert cause in told.notes[0]
    assert not list((cache / "models").iterdir())


def test_a_wrong_setting_is_refused(tmp_path, cache):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=r"empty.*config\.json"):
        opened(tmp_path, "empty")
    with pytest.raises(InputError, match="is no folder"):
        opened(tmp_path, "/no/such/folder")
    assert opened(tmp_path, "None", download=True) is None


def test_builds_follow_the_network_and_the_setting(demo, hub, silent, cache, monkeypatch):
    monkeypatch.setattr(download, "PATIENCE", 0.2)
    monkeypatch.setenv("ONTOSHELF_ENCODER", NAME)
    monkeypatch.setenv("HF_ENDPOINT", silent)
    demo.progress = told = Told()
    demo.build()
    assert "could not be downloaded from 127.0.0.1" in told.notes[0]
    assert Index(demo.snapshots.latest() / "index").encoder is None

    monkeypatch.setattr(download, "PATIENCE", 30)
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    assert not demo.build(download=False).changed
    assert demo.build().changed
    shutil.rmtree(cache)
    hub.asked.clear()
    index = Index(demo.snapshots.latest() / "index")
    assert len(index.offer_vectors.rows) == len(index.offers)
    [number] = index.subjects.named("图像分割")
    rows, cosines = index.subject_vectors.nearest(index.encoder.encode_query("图像分割"), 3)
    assert number in rows and cosines[0] == pytest.approx(1, abs=1e-3)
    assert not demo.build().changed and not hub.asked

    monkeypatch.setenv("ONTOSHELF_ENCODER", "none")
    assert demo.build().changed
    assert Index(demo.snapshots.latest() / "index").encoder is None


@pytest.mark.system
def test_the_real_model_joins_wordings_and_languages(tmp_path, monkeypatch):
    monkeypatch.delenv("ONTOSHELF_ENCODER")
    encoder = opened(tmp_path, EncoderSettings().model, download=True)
    asked = [encoder.encode_query(text) for text in ("机器学习", "老龄化", "唐诗")]
    offered = encoder.encode(["Machine learning", "养老服务研究", "Chinese poetry", "桥梁工程"])
    assert (np.array(asked) @ offered.T).argmax(axis=1).tolist() == [0, 1, 2]
