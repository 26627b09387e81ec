import pytest

from ontoshelf.ontology.hypernyms.heads import covered, readings


def parents(name, *subjects):
    return {one.parent for one in readings(name, subjects.__contains__) if one.weight >= 0.7}


@pytest.mark.parametrize(
    ("name", "subjects", "expected"),
    [
        ("有机化学", ["化学"], {"化学"}),
        ("金属有机化学", ["化学", "有机化学"], {"有机化学"}),
        ("教育心理学", ["心理学", "理学", "教育学"], {"心理学", "教育学"}),
        ("灾害与风险地理学", ["地理学", "风险地理学"], {"地理学"}),
        ("人工智能技术", ["人工智能"], {"人工智能"}),
        ("天文学", ["文学"], set()),
        ("中国文化学", ["化学"], set()),
        ("岩土力学", ["土力学"], set()),
        ("非政府组织", ["政府组织"], set()),
        ("生物化学与分子生物学", ["生物学", "分子生物学"], set()),
        ("organic chemistry", ["chemistry"], {"chemistry"}),
        ("philosophy of mind", ["philosophy", "mind"], {"philosophy"}),
        ("soil chemistry", ["chemistry", "soil science"], {"chemistry", "soil science"}),
        ("chemistry, organic", ["chemistry"], {"chemistry"}),
        ("biochemistry", ["chemistry"], {"chemistry"}),
        ("pseudoscience", ["science"], set()),
        ("conscience", ["science"], set()),
        ("war and peace", ["peace"], set()),
        ("natural gas", ["natural science"], set()),
    ],
)
def test_what_a_name_says(name, subjects, expected):
    assert parents(name, *subjects) == expected


def test_only_conjuncts_that_stand_alone_are_covered():
    assert covered("病理学与病理生理学") == ["病理学", "病理生理学"]
    assert covered("海洋数据与信息科学") == ["海洋数据"]
    assert covered("war and peace") == []
