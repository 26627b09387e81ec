import pytest

from ontoshelf.ontology import Context, Match, Via
from tests.ontology.published import subject, thesaurus

SCHEME = """
I 文学
  I2 中国文学
    I24 小说
      I247 当代作品（1949年~）
        I247.5 长篇小说
  I3/7 各国文学
K 历史
  K82 中国人物传记
    K825 人物传记：按学科分
      K826.15 生物学
      K826.16 冶金工程
O 数理科学
  O3 力学
    O35 流体力学
    O38 爆炸
      O381 注意力机制
Q 生物科学
  Q94 植物学
R 医药
  R9 药学
    R99 毒物学（毒理学）
S 农业科学
  S4 植物保护
    S48 农药防治
      S481 毒理学
T 工业技术
  TL 原子能技术
    TL1 基础理论
    TL3 核反应堆
      TL35 堆芯
  TP 自动化技术
    TP18 自动推理、机器学习
    TP312 程序语言
"""
BIOLOGY = subject(
    "生物学", "0710", "outline", scheme="学科目录", matches=(Match("closeMatch", "Q"),)
)
SUBJECTS = thesaurus(SCHEME, BIOLOGY)
RESOLVER = SUBJECTS.resolver


@pytest.mark.parametrize(
    ("notation", "name"),
    [
        ("I24", "中国小说"),
        ("I247", "中国当代小说"),
        ("K826.15", "中国人物传记：生物学"),
        ("TL1", "原子能技术：基础理论"),
        ("S481", "农药防治：毒理学"),
        ("TL35", "核反应堆：堆芯"),
        ("Q94", "植物学"),
    ],
)
def test_a_class_is_named_from_its_path(notation, name):
    assert SUBJECTS.taxonomy.subjects[notation].name == name
    assert RESOLVER.meaning(name) == notation


def test_an_era_without_a_country_is_china_s_where_the_books_agree():
    assert RESOLVER.meaning("当代小说", Context({"I247.5": 3})) == "I247"
    assert RESOLVER.meaning("当代小说", Context({"I3/7": 3})) is None


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("生物学", "0710"),
        ("毒理学", "R99"),
        ("基础理论", None),
        ("冶金工程", None),
        ("机器学习", None),
    ],
)
def test_a_word_alone_never_means_a_caption_that_leans(word, meant):
    assert RESOLVER.meaning(word) == meant


def test_a_leaning_caption_is_still_found_when_nothing_else_has_the_name():
    assert [SUBJECTS[number].notation for number in SUBJECTS.named("冶金工程")] == ["K826.16"]
    assert [SUBJECTS[number].notation for number in SUBJECTS.named("生物学")] == ["0710"]


def test_a_word_means_a_leaning_caption_where_its_books_lie():
    assert RESOLVER.meaning("堆芯", Context({"TL35": 3, "TL3": 1})) == "TL35"
    assert RESOLVER.meaning("堆芯", Context({"TL35": 1, "Q94": 3})) is None
    assert RESOLVER.meaning("生物学", Context({"K826.15": 9})) == "0710"


def test_a_word_that_is_used_in_another_field_is_not_the_class():
    assert RESOLVER.meaning("注意力机制") == "O381"
    assert RESOLVER.meaning("注意力机制", Context({"TP18": 5})) is None
    assert RESOLVER.meaning("注意力机制", Context({"0710": 2})) is None
    assert RESOLVER.meaning("流体力学", Context({"TL3": 5})) == "O35"  # a field is only borrowed


@pytest.mark.parametrize(
    ("typed", "found", "via"),
    [
        ("i247", "I247", Via.LABEL),
        ("TL1 基础理论", "TL1", Via.LABEL),
        ("I247.57", "I247.5", Via.NUMBER),
        ("I712", "I3/7", Via.NUMBER),
        ("TP312JA", "TP312", Via.NUMBER),
        ("机器学习", "TP18", Via.CONJUNCT),
    ],
)
def test_a_number_or_a_listed_thing_gives_its_class_or_the_nearest(typed, found, via):
    [sense] = RESOLVER.resolve(typed)
    assert (sense.id, sense.via) == (found, via)


def test_a_saved_thesaurus_answers_alike(tmp_path):
    SUBJECTS.save(tmp_path)
    loaded = type(SUBJECTS).load(tmp_path)
    assert loaded.taxonomy == SUBJECTS.taxonomy
    assert loaded.senses("毒理学") == SUBJECTS.senses("毒理学") != []
