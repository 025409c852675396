import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.download.retry_after import retry_after

NOW = 1_700_000_000  # Tuesday 14 November 2023, 22:13:20 UTC


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120 ", 120),
        ("1.5", 1.5),
        ("31536000", 31_536_000),
        ("Tue, 14 Nov 2023 22:15:20 GMT", 120),
        ("Tuesday, 14-Nov-23 22:15:20 GMT", 120),
        ("Tue Nov 14 22:15:20 2023", 120),
        ("Mon, 13 Nov 2023 22:15:20 GMT", 0),
        *[(nonsense, None) for nonsense in ("", "soon", "-5", "nan", "inf", "²", "Tue, 99 Nov 2023 22:15:20 GMT")],
    ],
)
def test_forms(header, seconds):
    assert retry_after(header, NOW) == seconds


@given(st.text() | st.from_regex(r"\d{1,30} Nov \d{1,30} \d\d:\d\d [+-]\d{1,30}", fullmatch=True) | st.just("9" * 5000))
def test_any_header_gives_a_finite_wait_or_none(header):
    assert 0 <= (retry_after(header, NOW) or 0) < math.inf
