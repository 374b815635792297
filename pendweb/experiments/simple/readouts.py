"""The main numbers of a simple pendulum, shown alike while it is measured and when it is done."""

from pendweb.analysis.gravity import implied_length, measure_gravity, predicted_period, uncorrected
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Estimate
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.experiments.simple.plots import Scale, cycle_plot, live_plot
from pendweb.formats.figures import Readout
from pendweb.records import Quantity
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import measured, phrase, say

PERIOD = Readout("period", phrase("Period"), "s")
GRAVITY = Readout("g", phrase("Gravity, g"), "m/s²")
RECENT_PERIOD = Readout("recent-period", phrase("Last five cycles"), "s", decimals=3)
SMALL_ANGLE_PERIOD = Readout("small-angle-period", phrase("Small-angle period"), "s")
AMPLITUDE = Readout("amplitude", phrase("Amplitude"), "°", decimals=1)
DAMPING = Readout("damping", phrase("Damping, γ"), "s⁻¹")
ABOUT_SMALL_ANGLES = phrase(
    "A wide swing takes a little longer. The small-angle period has that effect removed, and g comes from it."
)


def theory(setup: Setup, period_s: Quantity | None) -> str:
    """The period that the length predicts, or else the length that the period implies."""
    if answers_are_hidden():
        return say("Your task hides the answers.")
    if predicted := predicted_period(setup):
        return say(
            "For this length, theory predicts a small-angle period of {period}.", period=measured(predicted, "s")
        )
    if period_s is None:
        return say("Give the length to get g.")
    return say(
        "This period implies a length of {length}. Give the length you measured to get g.",
        length=measured(implied_length(period_s, setup).scaled(100), "cm"),
    )


def length_assumption(setup: Setup) -> str:
    if setup.length is None or setup.length_uncertainty_m is not None:
        return ""
    return say("The length is taken to be good to {mm:g} mm.", mm=1000 * setup.length.uncertainty)


def remark(setup: Setup, period_s: Quantity | None) -> str:
    return f"{theory(setup, period_s)} {length_assumption(setup)}".rstrip()


def live_overview(run: Run, found: Estimate) -> Overview:
    period_s, small_angle_s = found.period_s, found.small_angle_period_s
    gravity = measure_gravity(run.setup, period_s, small_angle_s) if period_s else None
    return Overview(
        (PERIOD.of(period_s), GRAVITY.of(gravity.g_m_s2 if gravity else None)),
        remark(run.setup, small_angle_s or (period_s and uncorrected(period_s))),
        live_plot(found, Scale.of_angles()),
        (
            RECENT_PERIOD.of(found.recent_period_s),
            SMALL_ANGLE_PERIOD.of(small_angle_s),
            AMPLITUDE.of(found.amplitude_rad),
        ),
        (say(ABOUT_SMALL_ANGLES),),
        cycle_plot(found.cycles),
    )
