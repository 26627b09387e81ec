"""What the ranker promises whatever its weights are, on libraries of a few books."""

import json
import subprocess
import sys

import numpy as np
import pytest

from ontoshelf import Workspace
from ontoshelf.recommend import Expansion, Paging, model
from ontoshelf.recommend.ranking import SIGNALS
from ontoshelf.recommend.search import Search
from ontoshelf.recommend.signals.top_results import TopResults

SCHEME = """notation,label,broader
G,文化、科学、教育、体育,
G1,文化事业,G
G84,球类运动,G
G849.3,高尔夫球,G84
J,艺术,
J2,绘画,J
J215,水彩画,J2
J217,版画与木刻,J2
F,经济,
F5,旅游经济,F
F590,经济理论,F5
F54,水路运输经济,F
F540,经济理论,F54
"""
OFFERS = """id,title,class,summary
province,山东民居,,
mountain,贺兰山东麓的葡萄,,
culture,文化馆的一天,G1,
school,教育的目的,,
ball,篮球与排球,G84,
watercolour,水彩入门,,
guide,导游词精选,F590,
theory,经济理论十讲,,
china,中国的桥,,19座桥。
lighthouse,灯塔的故事,,
keeper,海岸笔记,,守着灯塔过冬。
"""
BALLS = ["篮球训练", "排球技巧", "篮球与足球", "足球战术", "排球入门", "乒乓球图解"]
CULTURE = ["文化馆管理", "文化站建设", "群众文化活动", "文化馆年鉴", "文化站手册"]
PAGES = {
    "航标": "航标指引船舶进出港口。航标分为浮标和岸标两大类别。浮标漂在航道两侧的水面上。",
    "灯塔": "灯塔是企业标杆管理的一种做法。标杆工厂广泛采用数字化生产。工厂以自动化提高生产效率。",
}


def build(folder, **files):
    with Workspace(folder) as workspace:
        for kind, text in files.items():
            file = folder / f"{kind}.{'jsonl' if kind == 'pages' else 'csv'}"
            file.write_text(text, "utf-8")
            if kind == "scheme":
                workspace.ontology.import_scheme(file)
            elif kind == "pages":
                workspace.pages.import_path(file)
            else:
                workspace.catalog.import_file(kind, file)
        workspace.build()


def ask(folder, query, order="relevance", off=()):
    with Workspace(folder) as workspace:
        limits = Expansion(off=frozenset(off))
        return workspace.recommender.recommend(query, Paging(order=order), expansion=limits)


def books(folder, query, **options):
    return {book.source_id: book for book in ask(folder, query, **options).results}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    rows = [*(f"{title},G84" for title in BALLS), *(f"{title},G1" for title in CULTURE)]
    with Workspace.create(folder):
        pass
    build(folder, scheme=SCHEME, offers=OFFERS, holdings="\n".join(["title,class", *rows]))
    return folder


def test_the_model_has_every_situation_and_no_curve_of_evidence_falls():
    saved = json.loads(model.FILE.read_bytes())
    signals = (*SIGNALS, TopResults)
    evidence = {name for signal in signals for name in signal.FEATURES}
    context = {name for signal in signals for name in signal.CONTEXT}
    assert len(saved) == 4 * len(model.Situation)
    for fitted in saved.values():
        assert set(fitted["curves"]) <= evidence | context
        for name in evidence & fitted["curves"].keys():
            assert np.diff(fitted["curves"][name]).min() >= 0, name


def test_a_probability_is_the_logistic_of_the_curves_sum():
    curves = model.Curves(-2, {"a": ([0, 1], [0, 4]), "b": ([0, 1], [0, 1])})
    found = curves.probabilities({"a": np.array([0, 0.5, 9])}, 3)
    np.testing.assert_allclose(found, [0.119, 0.5, 0.881], atol=0.001)


def test_ranking_does_not_import_scikit_learn(folder):
    code = "import sys, ontoshelf; ontoshelf.Workspace(sys.argv[1]).recommender.recommend('绘画')"
    check = "; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code + check, str(folder)], check=True)


def test_two_words_that_meet_do_not_make_a_third(folder):
    assert list(books(folder, "山东", order="balanced")) == ["province"]


def test_a_main_class_is_no_evidence_for_one_of_the_things_that_it_lists(folder):
    assert list(books(folder, "教育", order="balanced")) == ["school"]


def test_a_caption_that_leans_on_its_ancestors_does_not_buy_their_books(folder):
    assert [name for name, b in books(folder, "经济理论").items() if b.score >= 0.5] == ["theory"]
    assert books(folder, "F590")["guide"].score >= 0.5


def test_a_class_with_no_holdings_is_described_by_the_captions_beneath_it(folder):
    assert books(folder, "绘画")["watercolour"].score > 0
    assert "watercolour" not in books(folder, "绘画", off=["narrower"])


def test_with_nothing_on_a_subject_the_broader_ones_books_are_listed_and_marked(folder):
    found = ask(folder, "高尔夫球", order="balanced")
    book = found.results[0]
    assert all(each.broader for each in found.results)
    assert (book.source_id, book.broader, found.on_subject) == ("ball", "球类运动", 0)
    assert book.score < 0.5 and book.reasons[0] == "属于上位主题 球类运动"
    assert "球类运动" in found.notice
    assert not ask(folder, "高尔夫球", order="balanced", off=["broader"]).results
    with Workspace(folder) as workspace:
        relevance = workspace.recommender.relevance
        assert relevance("高尔夫球").get(book.id, 0) < 0.5
        assert relevance("高尔夫球", broader=True)[book.id] >= 0.5


def test_it_says_when_nothing_is_on_the_subject(folder):
    found = ask(folder, "量子色动力学", order="balanced")
    assert (found.results, found.notice) == ((), "没有该主题的图书。")
    assert ask(folder, "灯塔").notice is None


@pytest.mark.parametrize(
    "query", ["中国书法", "19世纪的法国", "中国绘画的历史与19世纪以来的变化和发展趋势"]
)
def test_a_common_word_or_a_number_is_no_reason(folder, query):
    reasons = [reason for book in ask(folder, query).results for reason in book.reasons]
    assert not [reason for reason in reasons if reason in ("题名含 中国", "简介含 19")]


def test_neither_pages_nor_holdings_sink_a_book_that_names_the_subject(tmp_path):
    with Workspace.create(tmp_path):
        pass
    build(tmp_path, scheme="label\n航标\n灯塔\n", offers=f"{OFFERS}factory,数字化标杆工厂,,\n")
    before = books(tmp_path, "灯塔")
    pages = (
        json.dumps({"url": f"https://example.org/{n}", "title": title, "text": text * 2})
        for n, (title, text) in enumerate(PAGES.items())
    )
    build(tmp_path, pages="\n".join(pages))
    after = books(tmp_path, "灯塔")
    assert any("网页" in reason for reason in after["factory"].reasons)
    for name in ("lighthouse", "keeper"):
        assert after[name].score >= before[name].score

    rows = [*(f"{title},灯塔" for title in CULTURE), *(f"{title},航标" for title in BALLS)]
    build(tmp_path, holdings="\n".join(["title,subjects", *rows]))
    taught = books(tmp_path, "灯塔")
    assert any("馆藏" in reason for reason in taught["culture"].reasons)
    assert taught["lighthouse"].score >= 0.5


def test_what_a_crawl_teaches_costs_no_book_that_names_the_subject_its_place(tmp_path):
    with Workspace.create(tmp_path):
        pass
    factories = "".join(
        f"factory{n},标杆工厂的数字化生产{n},,自动化提高效率。\n" for n in range(12)
    )
    build(tmp_path, scheme="label\n航标\n灯塔\n", offers=OFFERS + factories)
    before = list(books(tmp_path, "灯塔"))
    pages = (
        json.dumps({"url": f"https://example.org/{n}", "title": title, "text": text * 2})
        for n, (title, text) in enumerate(PAGES.items())
    )
    build(tmp_path, pages="\n".join(pages))
    after = list(books(tmp_path, "灯塔"))
    assert "factory0" in after and "factory0" not in before
    assert set(after[:2]) == set(before[:2]) == {"lighthouse", "keeper"}


def test_many_qualified_forms_of_a_name_are_not_its_subject(tmp_path):
    with Workspace.create(tmp_path):
        pass
    sectors = {"F30": "农业", "F40": "工业", "F50": "交通", "F60": "邮电"}
    scheme = "".join(f"{number},{name}经济理论,F\n" for number, name in sectors.items())
    offers = "".join(f"{name},{name}的账本,{number},\n" for number, name in sectors.items())
    build(tmp_path, scheme=SCHEME + scheme, offers=OFFERS + offers)
    found = books(tmp_path, "经济理论")
    assert [name for name, book in found.items() if book.score >= 0.5] == ["theory"]


@pytest.fixture
def empty(tmp_path):
    with Workspace.create(tmp_path):
        return tmp_path


def test_a_narrower_name_in_a_title_does_not_buy_a_book_that_is_classed_elsewhere(empty):
    offers = "hall,高尔夫球场的地价,F590,\nbare,高尔夫球入门,,\n"
    build(empty, scheme=SCHEME, offers=OFFERS + offers)
    found = books(empty, "球类运动")
    assert found["hall"].score < 0.5 <= found["bare"].score


def test_a_book_that_is_only_perhaps_on_the_broader_subject_is_not_listed(empty):
    offers = "passing,校园的一天,,课间有球类运动。\n"
    build(empty, scheme=SCHEME, offers=OFFERS + offers)
    assert 0.15 < books(empty, "球类运动")["passing"].score < 0.5
    assert list(books(empty, "高尔夫球", order="balanced")) == ["ball"]


def test_a_place_in_the_name_of_a_corporate_author_buys_nothing(empty):
    build(empty, offers="id,title,author\nfirm,铁军故事,山东电力公司\nplace,山东民居,某组\n")
    found = books(empty, "山东")
    assert found["firm"].score < 0.5 <= found["place"].score


def test_a_reason_quotes_words_as_they_stand_together_and_as_they_were_typed(empty):
    build(empty, offers=f"{OFFERS}heritage,物质文化遗产非常之旅,,\nesg,ESG披露,,\n")
    assert books(empty, "非物质文化遗产")["heritage"].words == ("物质文化遗产",)
    assert books(empty, "ESG")["esg"].reasons[0] == "title has ESG"


def test_the_pages_on_a_discipline_come_before_those_of_its_category(empty):
    texts = {
        "法学": "合同与侵权由法院依法审判。诉讼须有证据和律师代理。法院审判合同纠纷依据证据。",
        "社会学": "社区与家庭是社会的细胞。阶层流动影响家庭与社区。社区调查揭示阶层的流动。",
    }
    pages = (
        json.dumps({"url": f"https://example.org/{n}", "title": title, "text": text * 2})
        for n, (title, text) in enumerate(texts.items())
    )
    offers = "court,合同诉讼与证据,,\nfamily,家庭与社区的阶层流动,,\n"
    build(empty, offers=OFFERS + offers, pages="\n".join(pages))
    found = books(empty, "法学", order="balanced")
    assert "court" in found and "family" not in found


@pytest.mark.system
def test_a_query_in_another_language_is_searched_by_the_name_of_its_subject(empty, monkeypatch):
    monkeypatch.delenv("ONTOSHELF_ENCODER")
    build(
        empty,
        scheme="label\n机器学习\n桥梁工程\n",
        offers=f"{OFFERS}ml,十讲,,机器学习与机器学习。\n",
    )
    found = ask(empty, "machine learning", order="balanced")
    assert found.variants == ("机器学习",)
    assert found.results[0].reasons[0] == "summary has 机器学习"
    assert not ask(empty, "machine learning", off=["encoder"]).results


@pytest.mark.system
def test_a_query_in_the_language_of_most_offers_is_not_translated(empty, monkeypatch):
    monkeypatch.delenv("ONTOSHELF_ENCODER")
    offers = f"{OFFERS}survey,An outline of American literature,,\n"
    build(empty, scheme="label\nAmerican literature\n", offers=offers)
    found = ask(empty, "美国长篇小说")
    assert (found.variants, found.on_subject) == ((), 0)


def test_the_guard_against_pages_keeps_feedback_when_many_books_name_the_subject(tmp_path):
    topics = [f"{place}{aspect}" for place in "东西南北中" for aspect in "山湖河海岛港湾滩"]
    rows = [f"{topic},{topic}守夜笔记,灯塔的守夜人。灯塔照着航船。" for topic in topics]
    rows += [f"{number},第{number}家工厂,工厂采用数字化生产。" for number in range(100)]
    pages = (
        json.dumps({"url": f"https://example.org/{n}", "title": title, "text": text * 2})
        for n, (title, text) in enumerate(PAGES.items())
    )
    with Workspace.create(tmp_path):
        pass
    offers = "\n".join(["id,title,summary", *rows])
    build(tmp_path, scheme="label\n灯塔\n航标\n", offers=offers, pages="\n".join(pages))
    with Workspace(tmp_path) as workspace:
        search = workspace.recommender.search("灯塔")
        without = Search(search.query.without_pages(), search.books, workspace.catalog.get)
        assert (search.scores[:40] >= without.scores[:40]).all()
