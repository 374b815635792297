import pytest

from pendweb.words.numbers import significant


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.012345, "0.0123"), (-1.2345e-7, "−1.23×10⁻⁷"), (12345.6, "12300"), (2.5e12, "2.5×10¹²")],
)
def test_numbers_far_from_one_get_a_power_of_ten(value, text):
    assert significant(value) == text
