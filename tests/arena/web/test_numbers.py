import pytest

from arena.web.numbers import whole_number


@pytest.mark.parametrize("text", [None, "", "-1", "1.5", "²", "1e3", "x", "1\0", "9" * 19, "9" * 5000])
def test_what_is_no_whole_number_or_fits_no_column_is_none(text):
    assert whole_number(text) is None


def test_both_ends_of_the_range_are_allowed():
    assert [whole_number(text, 20) for text in ("0", "20", "21")] == [0, 20, None]
