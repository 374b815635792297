"""The main numbers of a simple pendulum, shown alike while it is measured and when it is done."""

from pendweb.analysis.gravity import implied_length, predicted_period
from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Readout
from pendweb.records import Quantity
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
