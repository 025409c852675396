import pytest
from hypothesis import given
from hypothesis import strategies as st

from categorizer.methods.default.terms import Terms
from categorizer.text import content_words, stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ice-hockey's RULES, 2nd ed.", ["ice", "hockey", "s", "rules", "2nd", "ed"]),
        ("Ökologie—cafe\u0301 Hoc\xadkey", ["ökologie", "café", "hockey"]),
        ("Хоккей हिन्दी", ["хоккей", "हिन्दी"]),
        ("東京タワー。NHL冰", ["東京", "京タ", "タワ", "ワー", "nhl", "冰"]),
        ("\ud800 \x00", []),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected


def test_content_words_are_stemmed():
    assert stems(content_words("The 3 dogs were running")) == ["dog", "run"]


@pytest.mark.parametrize(
    "forms",
    ["city Cities", "skate skates skating skated", "run running", "café CAFE cafe\u0301", "cs415 CS612", "1914 1989"],
)
def test_forms_of_a_word_are_one_term(forms):
    keys = Terms([forms]).keys.tolist()
    assert len(keys) == len(forms.split())
    assert len(set(keys)) == 1


@pytest.mark.parametrize("different", ["car care", "1914 1814", "chess chest", "хоккей теннис", "冰 水"])
def test_different_words_are_different_terms(different):
    assert len(set(Terms([different]).keys.tolist())) == 2


@given(st.lists(st.text(st.sampled_from("abs ing1é\u0301\xad冰球я\x00🏒")) | st.text(), max_size=5))
def test_a_texts_terms_do_not_depend_on_its_batch(texts):
    together = Terms(texts)
    for index, text in enumerate(texts):
        assert together.keys[together.owners == index].tolist() == Terms([text]).keys.tolist()
