import pytest

from taxocrawl.operations.covering import cover
from tests.support.prose import SUBJECTS

KINDS = ["golf"] * 12 + ["chess"] * 6 + ["baking"] * 3
TEXTS = [" ".join(SUBJECTS[kind].split()[n % 3 :]) for n, kind in enumerate(KINDS)]


def kinds(answered=(), doubts=None, limit=3):
    return [KINDS[n] for n in cover(TEXTS, doubts or [1] * len(TEXTS), answered, limit)]


def test_each_subject_gets_a_question_and_the_largest_the_first():
    assert kinds() == ["golf", "chess", "baking"]


def test_a_subject_that_is_answered_or_in_little_doubt_waits():
    assert kinds(answered=TEXTS[:3], limit=2) == ["chess", "baking"]
    assert kinds(doubts=[0.05 if kind == "golf" else 1 for kind in KINDS], limit=2) == ["chess", "baking"]


@pytest.mark.parametrize("texts", [["", "", ""], ["one", "other", "東京"]])
def test_pages_that_share_no_word_come_by_doubt_and_those_in_none_do_not_come(texts):
    assert cover(texts, [0.2, 0, 0.9], [], 5) == [2, 0]
