from collections import Counter

import numpy as np

from ontoshelf.indexing.keys import grams
from ontoshelf.indexing.postings import Entries, Postings


def keys(text):
    return set(grams([text]).keys.tolist())


def test_chinese_gives_characters_and_pairs_that_stop_at_punctuation():
    assert len(keys("深度学习")) == 4 + 3
    assert keys("深度，学习") == keys("深度") | keys("学习")


def test_spellings_of_one_thing_share_their_keys():
    assert keys("機器學習") == keys("机器学习")
    assert keys("Neural-Networks") == keys("ｎｅｕｒａｌ network")
    assert keys("python") < keys("Python3编程")


def test_different_things_do_not():
    assert not keys("C") & keys("C++ C#")
    assert keys("哲学史") != keys("历史哲学")
    assert keys("IT") and not keys("of the")


def test_each_key_belongs_to_its_own_text():
    bag = grams(["数学\nmaths", "", "学 physics\ud800"])
    assert Counter(bag.rows.tolist()) == {0: 4, 2: 2}


def test_postings_sum_or_take_the_best_and_skip_unknown_keys(tmp_path):
    Postings.of(Entries.of([(2**63, 0, 0.5), (7, 0, 1.0), (7, 2, 0.25)])).save(tmp_path)
    postings = Postings.load(tmp_path)
    wanted, weights = np.array([7, 8, 2**63], np.uint64), np.array([2, 9, 1])
    assert postings.sums(wanted, weights, 3).tolist() == [2.5, 0, 0.5]
    assert postings.gather(wanted).peaks(3).tolist() == [1, 0, 0.25]
    assert postings.counts(wanted).tolist() == [2, 0, 1]
