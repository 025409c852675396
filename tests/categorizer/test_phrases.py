from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from categorizer.phrases import BREAK, PhraseIndex, find_phrases

documents = st.lists(st.lists(st.sampled_from(["a", "b", "c", "é", BREAK]), max_size=12), max_size=6)


def runs(words, longest=3):
    windows = (words[i : i + n] for n in range(1, longest + 1) for i in range(len(words) - n + 1))
    return Counter(" ".join(window) for window in windows if BREAK not in window)


def test_words_and_phrases_of_two_and_three():
    phrases, _ = find_phrases([["my", "favorite", "game", "is"]], min_documents=1)
    assert phrases == [
        *["favorite", "game", "is", "my"],
        *["favorite game", "game is", "my favorite"],
        *["favorite game is", "my favorite game"],
    ]


@given(documents, st.integers(1, 3), st.integers(1, 3))
def test_phrases_are_those_of_enough_documents(documents, longest, least):
    phrases, presence = find_phrases(documents, longest, least)
    frequency = Counter(phrase for words in documents for phrase in runs(words, longest))
    assert sorted(phrases) == sorted(phrase for phrase, count in frequency.items() if count >= least)
    assert presence.toarray().tolist() == [[phrase in runs(words) for phrase in phrases] for words in documents]


@given(documents)
def test_an_index_counts_its_phrases(documents):
    phrases = ["b a", "a", "a a a", "c b é"]
    expected = [[runs(words)[phrase] for phrase in phrases] for words in documents]
    assert PhraseIndex(phrases).counts(documents).toarray().tolist() == expected


def test_rows_keep_their_order_across_batches():
    counts = PhraseIndex(["a"]).counts([["a"] * (i % 7) for i in range(600)])
    assert counts.toarray().ravel().tolist() == [i % 7 for i in range(600)]


def test_an_empty_index_has_no_columns():
    assert PhraseIndex([]).presence([["a"]]).shape == (1, 0)
