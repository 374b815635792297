from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.lab.form import Form
from pendweb.words.numbers import NumberRule

CENTIMETRES = NumberRule(positive=True, most=1000, si_per_unit=0.01)


def test_a_refused_text_stays_in_its_field_while_the_last_good_value_stays_in_force():
    form = Form({"step": NumberRule(default=0.01, positive=True)})
    assert form.type("step", "0,02")
    assert not form.type("step", "-1")
    assert form["step"] == 0.02
    assert form.view()["step"].text == "-1"
    assert form.view()["step"].error


def test_an_optional_field_has_no_value_while_its_text_is_refused():
    form = Form({"length": CENTIMETRES})
    form.type("length", "50")
    form.type("length", "5o")
    assert form.get("length") is None


@given(st.text())
def test_any_text_is_either_taken_or_explained(text):
    form = Form({"length": CENTIMETRES})
    assert form.type("length", text) == (form.view()["length"].error == "")


@given(st.floats(1e-6, 10))
def test_a_value_that_is_shown_reads_back_the_same(length_m):
    form = Form({"length": CENTIMETRES})
    form.set("length", length_m)
    assert CENTIMETRES.read(form.view()["length"].text) == approx(length_m, rel=1e-9)
