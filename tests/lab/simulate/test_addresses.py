"""What all four panels promise of their address, their presets and whatever is typed into them."""

from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pendweb.lab.events import Edited, Toggled
from pendweb.lab.simulate import presets
from pendweb.lab.simulate.compare import ComparePanel
from pendweb.lab.simulate.coupled import CoupledPanel
from pendweb.lab.simulate.double import DoublePanel
from pendweb.lab.simulate.live import LivePanel
from pendweb.lab.view import Field
from pendweb.solvers.methods import METHODS
from pendweb.web.wire import encode
from tests.lab.simulate.bench import Bench

PANELS = (LivePanel, ComparePanel, DoublePanel, CoupledPanel)
PRESETS = {LivePanel: presets.LIVE, ComparePanel: presets.COMPARE, DoublePanel: presets.DOUBLE}
NUMBERS = (
    "0",
    "-1",
    "1e-9",
    "1e-6",
    "0,001",
    "0.1",
    "1",
    "10",
    "100",
    "179",
    "1000",
    "10000",
    "1e6",
    "1e300",
    "",
    "<b>",
)
CHOICES = {
    "method": (*METHODS, "custom", "odeint"),
    "methods": ("euler,dopri5", "custom,verlet", "heun-euler", ",", "x"),
    "tableau": ("0\n0", "0\n1000000 1000000\n1000000 -1000000\n1 0", "0\n1e-99 1e-99\n0 1", "0\n1 #\ud800", "1 1\n1"),
    "model": ("linear", "x"),
    "shape": ("point", "custom", "x"),
    "speed": ("30", "1e9"),
    "span": ("recent", "whole"),
    "tableau-section": ("on",),
    **dict.fromkeys(("friction", "twin", "driven"), ("on", "")),
    **dict.fromkeys(("update", "step", "reset", "forecast", "download", "preset", "mode"), ("x",)),
}


@pytest.mark.parametrize(("panel", "name"), [(panel, name) for panel, names in PRESETS.items() for name in names])
def test_a_preset_shared_as_a_link_opens_with_its_lesson(panel, name):
    teacher = Bench(panel(), "gravity=3")
    teacher.press("preset", name)
    student = Bench(panel(), teacher.address.partition("?")[2])
    assert student["lesson"].text == PRESETS[panel][name].lesson
    assert student[f"preset-{name}"].pressed
    student.type("gravity", "3")
    assert "your own settings" in student["lesson"].text


@pytest.mark.parametrize("panel", PANELS)
def test_a_broken_link_keeps_its_good_settings_and_marks_its_wrong_ones(panel):
    bench = Bench(panel(), "&&=&%zz=%&unknown=1&method=magic&gravity=%3Cb%3E&length=2&upper-length=2")
    assert bench["gravity"].text == "<b>"
    assert bench["gravity"].error
    assert bench["upper-length" if panel is DoublePanel else "length"] == Field("2")
    assert bench["status"].text.startswith("Correct the marked field")


@pytest.mark.parametrize("panel", PANELS)
@settings(max_examples=25)
@given(data=st.data())
def test_no_link_and_no_typing_breaks_a_panel(panel, data):
    fields = [
        name for name, part in Bench(panel(), "friction=on&driven=on").panel.view().items() if isinstance(part, Field)
    ]
    texts = dict.fromkeys(fields, NUMBERS) | CHOICES
    setting = st.sampled_from(sorted(texts)).flatmap(
        lambda name: st.tuples(st.just(name), st.sampled_from(texts[name]))
    )
    bench = Bench(panel(), urlencode(data.draw(st.lists(setting, max_size=12)), errors="replace"))
    for name, text in data.draw(st.lists(setting, max_size=5)):
        bench.panel.handle(Toggled(name, bool(text)) if name in ("friction", "twin", "driven") else Edited(name, text))
        bench.play(0.1, frame_s=0.1)
    message, _ = encode(bench.play(0.2, frame_s=0.1).panel.view())
    assert bench["status"].text
    assert " nan" not in message


@pytest.mark.parametrize("panel", [LivePanel, DoublePanel, CoupledPanel])
def test_neither_a_drag_beside_the_bobs_nor_a_tap_on_one_changes_anything(panel):
    bench = Bench(panel()).play(0.3)
    address, stage = bench.address, bench["stage"]
    bench.drag((0.1 * stage.width, 0.6 * stage.height), (0.1 * stage.width, 0.2 * stage.height))
    bench.drag(stage.grips[0].centre, stage.grips[0].centre)
    assert (bench.address, bench["time"].value) == (address, pytest.approx(0.3))
