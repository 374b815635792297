from pytest import approx

from pendweb.lab.simulate.double_form import DoubleForm


def test_a_preset_hides_the_centre_and_inertia_and_custom_starts_from_them():
    form = DoubleForm()
    assert form.type("upper-length", "30,0")
    assert "upper-centre" not in form.view()
    form.type("shape", "custom")
    assert (form.view()["upper-centre"].text, form.view()["upper-inertia"].text) == ("15", "7500")


def test_an_impossible_link_is_explained_until_another_field_makes_it_possible():
    form = DoubleForm()
    form.type("shape", "custom")
    assert not form.type("lower-centre", "60")
    assert "centre of mass" in form.view()["lower-centre"].error
    assert form.pendulum.lower.centre_m == approx(0.125)
    assert form.type("lower-length", "70")
    assert (form.view()["lower-centre"].error, form.pendulum.lower.centre_m) == ("", approx(0.6))


def test_a_negative_uncertainty_is_explained():
    form = DoubleForm()
    assert not form.type("upper-mass-uncertainty", "-1")
    assert form.view()["upper-mass-uncertainty"].error == "Type 0 or more."
