import math

import pytest
from pytest import approx

from pendweb.cli.arguments import number_argument
from pendweb.lab.simulate.live import LivePanel
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import Language, use_language
from pendweb.words.numbers import CENTIMETRE, NumberRule
from tests.lab.simulate.bench import Bench

CENTIMETRES = NumberRule(positive=True, most=1000, si_per_unit=CENTIMETRE)


@pytest.fixture(params=[".", ","])
def marks(request):
    """The language's own decimal mark, and the other one."""
    use_language(Language(decimal_mark=request.param))
    yield request.param, ".,".replace(request.param, "")
    use_language(Language())


@pytest.mark.parametrize("text", ["62.5", "62,5", " 62,50 ", "+6.25e1"])
def test_a_number_reads_the_same_with_either_decimal_mark(text):
    assert CENTIMETRES.read(text) == approx(0.625)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *[(text, "not-a-number") for text in ("abc", "1,2,3", "nan", "inf", "1e999", "1_0", "٣", "62 cm")],
        *[(text, "not-positive") for text in ("0", "-3", "−3")],
        ("1001", "number-too-large"),
    ],
)
def test_what_is_no_length_is_refused_by_cause(text, code):
    with pytest.raises(Refusal) as refusal:
        CENTIMETRES.read(text)
    assert refusal.value.code == code


def test_a_mark_that_may_set_thousands_apart_is_asked_about(marks):
    own, other = marks
    with pytest.raises(Refusal) as refusal:
        NumberRule().read(f" 1{other}200 ")
    assert explain(refusal.value).startswith(f"Do you mean 1200 or 1{own}200?")
    assert NumberRule().read(f"1{own}200") == 1.2


@pytest.mark.parametrize("text", ["0.125", "1.25", "1.2000", "1200.125", "1.200e3", ".125"])
def test_a_mark_that_cannot_set_thousands_apart_is_a_decimal_one(marks, text):
    assert [NumberRule().read(text.replace(".", mark)) for mark in marks] == [float(text)] * 2


def test_options_and_links_mean_the_same_in_every_language(marks):
    for mark in marks:
        assert number_argument(NumberRule())(f"9{mark}807") == 9.807
        assert Bench(LivePanel(), f"gravity=9{mark}807").panel.scene.release.pendulum.gravity_m_s2 == 9.807


def test_a_value_in_si_units_is_held_to_the_fields_limits():
    rule = NumberRule(least=7, most=57, si_per_unit=CENTIMETRE)
    assert [rule.check(length_m) for length_m in (0.07, 0.57)] == [0.07, 0.57]
    for length_m, code in {0.0699: "number-too-small", 0.5701: "number-too-large", math.nan: "not-a-number"}.items():
        with pytest.raises(Refusal) as refusal:
            rule.check(length_m)
        assert refusal.value.code == code
