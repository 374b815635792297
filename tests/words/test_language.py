import math

import pytest

from pendweb.experiments.tables import table_reading
from pendweb.formats.tables import read_recording
from pendweb.records import Quantity
from pendweb.words.language import Language, measured, number, say, use_language


@pytest.fixture
def portuguese():
    use_language(
        Language("pt", ",", {"{name} took {seconds:.2f} s.": "{name} levou {seconds:.2f} s.", "degrees": "graus"})
    )
    yield
    use_language(Language())


@pytest.mark.parametrize(
    ("value", "uncertainty", "unit", "shown"),
    [
        (1.418503, 0.00042, "s", "1.4185 ±\u00a00.0004 s"),
        (1.418503, 0.00017, "s", "1.41850 ±\u00a00.00017 s"),
        (19.04, 0.6, "°", "19.0 ±\u00a00.6°"),
        (-0.00001, 0.004, "", "0.000 ±\u00a00.004"),
        (1234.5, 56, "", "1234 ±\u00a056"),
    ],
)
def test_a_value_is_rounded_to_its_uncertainty(value, uncertainty, unit, shown):
    assert measured(Quantity(value, uncertainty), unit) == shown


@pytest.mark.usefixtures("portuguese")
def test_numbers_take_the_languages_decimal_mark_and_names_do_not():
    assert say("{name} took {seconds:.2f} s.", name="run-1.mp4", seconds=1.5) == "run-1.mp4 levou 1,50 s."
    assert number(-0.25) == "−0,25"


@pytest.mark.usefixtures("portuguese")
def test_the_unit_of_an_angle_is_named_in_the_readers_language():
    rows = "".join(f"{row / 10},{10 * math.cos(row / 2):.2f}\n" for row in range(40))
    read = table_reading(*read_recording("swing.csv", f"t (s),θ (deg)\n{rows}".encode()))
    assert read.sentences[-1].endswith("in graus.")


def test_a_hint_names_its_control_in_the_languages_own_quotation_marks(monkeypatch):
    french = Language("fr", ",", {"“{name}”": "« {name} »", "Unit": "Unité"}, "page")
    monkeypatch.setattr("pendweb.words.language._language", french)
    assert say("Choose (--unit).") == "Choose (« Unité »)."


def test_braces_in_a_users_text_are_only_text():
    assert say("Reading {name}…", name="{0.__class__}") == "Reading {0.__class__}…"
