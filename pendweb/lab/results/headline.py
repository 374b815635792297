"""The main numbers of a run, shown alike while it is measured and when it is done."""

import math
from collections.abc import Mapping
from dataclasses import replace

from pendweb.analysis.gravity import implied_length, measure_gravity, predicted_period, uncorrected
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Estimate
from pendweb.formats.report import Readouts
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.view import Text
from pendweb.records import Quantity
from pendweb.words.language import measured, number, say

UNKNOWN = Text("—")


def final_readouts(run: MeasuredRun) -> dict[str, Text]:
    swing = run.swing
    return {
        "period": readout(swing.period_s, "s"),
        "small-angle-period": readout(swing.small_angle_period_s, "s"),
        "amplitude": readout(swing.amplitude_rad, "°", units_per_si=math.degrees(1)),
        "damping": readout(swing.damping_per_s, "s⁻¹"),
        "g": readout(run.g_m_s2, "m/s²"),
    }


def final_headline(run: MeasuredRun) -> dict[str, Text]:
    return _headline(final_readouts(run), run.setup, run.best_period_s)


def live_headline(estimate: Estimate, setup: Setup) -> dict[str, Text]:
    period_s, small_angle_s = estimate.period_s, estimate.small_angle_period_s
    gravity = measure_gravity(setup, period_s, small_angle_s) if period_s else None
    readouts = {
        "period": readout(period_s, "s"),
        "small-angle-period": readout(small_angle_s, "s"),
        "g": readout(gravity.g_m_s2 if gravity else None, "m/s²"),
        "recent-period": UNKNOWN,
        "amplitude": UNKNOWN,
    }
    if recent_s := estimate.recent_period_s:
        readouts["recent-period"] = Text(f"{number(recent_s, '.3f')} s", recent_s)
    if amplitude_rad := estimate.amplitude_rad:
        readouts["amplitude"] = Text(f"{number(math.degrees(amplitude_rad), '.1f')}°", amplitude_rad)
    return _headline(readouts, setup, small_angle_s or (period_s and uncorrected(period_s)))


def theory(setup: Setup, period_s: Quantity | None) -> Text:
    """The period that the length predicts, or else the length that the period implies."""
    if predicted := predicted_period(setup):
        words = say(
            "For this length, theory predicts a small-angle period of {period}.", period=measured(predicted, "s")
        )
        return Text(words, predicted.value)
    if period_s is None:
        return Text(say("Give the length to get g."))
    length = implied_length(period_s, setup)
    words = say(
        "This period implies a length of {length}. Give the length you measured to get g.",
        length=measured(length.scaled(100), "cm"),
    )
    return Text(words, length.value)


def labelled_readouts(run: MeasuredRun) -> Readouts:
    """What is known, for paper and the terminal."""
    readouts = final_readouts(run)
    labels = {
        "period": say("Period"),
        "small-angle-period": say("Small-angle period"),
        "g": say("Gravity, g"),
        "amplitude": say("Amplitude"),
        "damping": say("Damping, γ"),
    }
    return Readouts(tuple((label, readouts[name].text) for name, label in labels.items() if readouts[name] != UNKNOWN))


def speed_notes(setup: Setup) -> tuple[str, ...]:
    """The factor stays in its field from run to run, so each result that rests on it says so."""
    if setup.slowed in (None, 1):
        return ()
    return (say("Taken as slow motion: all times are divided by {factor:g}.", factor=setup.slowed),)


def readout(quantity: Quantity | None, unit: str, units_per_si: float = 1) -> Text:
    return Text(measured(quantity.scaled(units_per_si), unit), quantity.value) if quantity else UNKNOWN


def stacked(readouts: Mapping[str, Text]) -> dict[str, Text]:
    """Each uncertainty goes on a line of its own, so that the page can set the value above it in large digits."""
    return {name: replace(text, text=text.text.replace(" ±", "\n±")) for name, text in readouts.items()}


def _headline(readouts: dict[str, Text], setup: Setup, period_s: Quantity | None) -> dict[str, Text]:
    return {**stacked(readouts), "theory": theory(setup, period_s)}
