from ontoshelf.text.folding import fold
from ontoshelf.text.segment import sentences, short_words, words


def test_script_width_and_case_are_folded():
    assert fold("深度學習　ＰｙＴｏｒｃｈ  實戰") == "深度学习 pytorch 实战"


def test_simplified_text_keeps_characters_that_are_also_traditional():
    assert fold("乾隆著作") == "乾隆著作"


def test_words_are_stemmed_and_keep_the_c_languages_apart():
    assert words("The machines 的 C、C++ 与 C#") == ["machin", "c", "c++", "c#"]


def test_sentences_end_at_either_scripts_full_stop():
    found = sentences("圆周率约为3.14。对吗？\nIt is. Is it not")
    assert found == ["圆周率约为3.14。", "对吗？", "It is.", "Is it not"]


def test_a_compound_is_cut_only_into_words():
    assert short_words("计算机网络的金融风险与莎士比亚 in IT") == [
        "计算机",
        "网络",
        "金融",
        "风险",
        "莎士比亚",
        "it",
    ]
