"""The student's own computed motion, held against the experiment."""

import numpy as np

from pendweb.analysis.pairs.comparison import Comparison, strays_at_s
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.dynamics.simple import wrapped
from pendweb.experiments.double.plots import measured_curves, plot_from_the_release
from pendweb.experiments.result import Hint
from pendweb.formats.figures import Curve
from pendweb.formats.notebook import OwnCurve
from pendweb.formats.pair_tables import pair_table_in
from pendweb.formats.report import Block
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.records import Floats, Refusal
from pendweb.words.language import say

# No forecast of chaos outlasts this, and straight lines between so many rows stay within a degree of the curve.
LONGEST_S, MOST_ROWS = 30.0, 3001
KEPT_DECIMALS = 5


def own_curve_in(name: str, sheet: Sheet) -> OwnCurve:
    table = pair_table_in(sheet, "double", TableOptions())
    samples = PairSamples.of(table.trials[0])
    if table.angle_unit is None:
        raise Refusal("own-curve-not-angles")
    samples = samples.during(0, LONGEST_S)
    if len(samples) < 2 or samples.time_s[0] > 2 * samples.interval_s:
        raise Refusal("own-curve-not-from-zero")
    time_s = np.linspace(samples.time_s[0], samples.time_s[-1], min(len(samples), MOST_ROWS))
    angles = (np.round(np.interp(time_s, samples.time_s, angle), KEPT_DECIMALS) for angle in samples.angles_rad)
    return OwnCurve(name, float(time_s[0]), float(time_s[1] - time_s[0]), *(tuple(angle.tolist()) for angle in angles))


def own_angles_rad(curve: OwnCurve, comparison: Comparison, time_s: Floats) -> Floats:
    """On the same turn as the experiment, and NaN beyond its ends."""
    angles = np.array([curve.angle1_rad, curve.angle2_rad])
    apart = angles[:, 0] - comparison.repeats.start[:2]
    steps_s = curve.start_s + curve.step_s * np.arange(angles.shape[1])
    return np.array(
        [np.interp(time_s, steps_s, it, np.nan, np.nan) for it in angles - (apart - wrapped(apart))[:, None]]
    )


def own_strays_at_s(curve: OwnCurve, comparison: Comparison) -> float | None:
    mean = comparison.repeats.mean
    return strays_at_s(mean, own_angles_rad(curve, comparison, mean.time_s))


def own_curve_blocks(curve: OwnCurve | None, comparison: Comparison) -> tuple[Block, ...]:
    upper, lower, upper_speed, lower_speed = np.degrees(comparison.repeats.start).tolist()
    start = say(
        "To compute this run yourself, start from {upper:.2f}° and {lower:.2f}°, both from straight down, "
        "at {upper_speed:.1f} and {lower_speed:.1f} °/s.",
        upper=upper, lower=lower, upper_speed=upper_speed, lower_speed=lower_speed,
    )  # fmt: skip
    if curve is None:
        return start, Hint(say("Then give a table of the time and both angles to “Compare my own curve” (--curve)."))
    fails_at_s = own_strays_at_s(curve, comparison)
    end_s = min(curve.start_s + curve.step_s * (len(curve.angle1_rad) - 1), float(comparison.repeats.mean.time_s[-1]))
    if fails_at_s is None:
        verdict = say("“{name}” stays within 10° for all {seconds:.2f} s compared.", name=curve.name, seconds=end_s)
    else:
        verdict = say(
            "“{name}” strays 10° from the pendulum after {seconds:.2f} s.", name=curve.name, seconds=fails_at_s
        )
    shown = comparison.shown_past(end_s if fails_at_s is None else fails_at_s)
    own_deg = np.degrees(own_angles_rad(curve, comparison, shown.time_s))
    plots = (
        plot_from_the_release(
            label,
            fails_at_s,
            (
                Curve(say("Your curve"), shown.time_s, own_deg[link], "orange"),
                *measured_curves(comparison, shown, link),
            ),
        )
        for link, label in enumerate((say("Upper angle (°)"), say("Lower angle (°)")))
    )
    return start, verdict, *plots
