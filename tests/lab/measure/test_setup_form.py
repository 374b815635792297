"""The fields edit the run on show or the next one, and never the other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.experiments.kinds import experiment_of
from pendweb.lab.events import Edited, Pressed
from pendweb.lab.measure.camera_source import CameraOn
from tests.lab.measure.rig import BLANKS, SIZE_PX, Rig, swing_table

NUMBERS = {name: field for name, field in experiment_of("simple").fields.items() if field.rule}


def lengths_m(rig):
    return [entry.run.setup.length_m for entry in rig.entries()]


def test_a_length_typed_before_or_after_gives_the_same_g_and_says_what_it_assumes():
    after = Rig().open(swing_table()).type("length", "99,4")
    assert after["g"] == Rig().type("length", "99.4").open(swing_table())["g"]
    assert (after["g"].value, "1 mm" in after["remark"].text) == (approx(9.82, abs=0.01), True)


@pytest.mark.parametrize("text", ["0", "-50", "half", "1e99", "1,200"])
def test_a_length_that_is_no_plain_positive_number_is_explained_and_takes_g_away(text):
    rig = Rig().type("length", "99.4").open(swing_table()).type("length", text)
    assert (bool(rig["length"].error), rig["g"].value, lengths_m(rig)) == (True, None, [None])


def test_a_ball_too_large_for_a_half_typed_length_is_accepted_once_the_length_is_whole():
    rig = Rig().open(swing_table()).type("bob-diameter", "200").type("length", "5")
    assert rig["bob-diameter"].error
    assert not rig.type("length", "50")["bob-diameter"].error
    assert rig.entries()[0].run.setup.bob_diameter_m == approx(0.2)


@given(
    st.lists(st.tuples(st.sampled_from([*NUMBERS, "shape"]), st.floats().map(str) | st.sampled_from(["", "rod", "2"])))
)
def test_whatever_is_typed_each_field_is_used_empty_or_explained(typing):
    rig = Rig().send(*(Edited(*typed) for typed in typing))
    view = {name: rig[name] for name in NUMBERS}
    setup = (
        rig.open(("two.csv", b"time (s),angle (deg)\n" + b"".join(b"%d,%d\n" % (n, n) for n in range(40))))
        .entries()[0]
        .run.setup
    )
    for name, field in NUMBERS.items():
        assert (getattr(setup, field.key) is None) == bool(view[name].error or not view[name].text)


@pytest.mark.usefixtures("known_tracker")
def test_a_length_typed_while_aiming_is_the_next_runs_even_if_it_suits_the_last_better():
    rig = Rig().type("length", "30").start_camera().feed(BLANKS).press("stop")
    assert rig["edit-this"].pressed
    rig.send(CameraOn(SIZE_PX, "capture")).type("length", "24.85")
    assert (rig["edit-next"].pressed, lengths_m(rig)) == (True, [0.3])
    rig.press("start").feed(BLANKS).press("stop")
    assert (rig["edit-this"].pressed, lengths_m(rig)) == (True, approx([0.3, 0.2485]))


def test_the_next_run_has_the_last_ones_apparatus_unless_another_was_typed_but_never_its_speed():
    rig = Rig().open(swing_table()).type("length", "99").type("slowed", "2").open(swing_table())
    assert (rig["length"].text, rig["slowed"].text) == ("99", "")
    rig.press("edit-next").type("length", "50").press("edit-this").type("length", "98").open(swing_table())
    assert lengths_m(rig) == approx([0.99, 0.98, 0.5])


@pytest.mark.usefixtures("known_tracker")
def test_a_live_run_is_never_in_slow_motion():
    rig = Rig().type("slowed", "4").start_camera().feed(BLANKS).press("stop")
    assert rig["period"].value == approx(1, rel=0.01)


def test_the_samples_length_stays_with_the_sample_and_the_place_goes_on():
    rig = Rig().send(Pressed("sample"), Edited("latitude", "45"))
    assert rig["length"].text == "50"
    rig.open(swing_table())
    assert (rig["length"].text, rig["latitude"].text, rig["g"].value) == ("", "45", None)


def test_typing_is_undone_as_a_whole_and_a_name_written_since_stays():
    rig = Rig().type("length", "99").open(swing_table())
    for text in ("9", "", "5", "50"):
        rig.type("length", text)
    rig.notebook.type("run-name", "Brass", rig.entries()[0].id)
    assert (rig.press("undo")["length"].text, lengths_m(rig), rig.entries()[0].name) == ("99", [0.99], "Brass")
    assert not rig["undo"].enabled


def test_a_run_that_is_deleted_leaves_the_screen_and_no_edit_brings_it_back():
    rig = Rig().open(swing_table())
    rig.notebook.press("run-delete", rig.entries()[0].id).press("empty-bin").press("empty-bin-yes")
    assert (rig["status"].state, rig.type("length", "50").tab.device.records) == ("idle", {})
