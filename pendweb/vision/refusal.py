"""What was seen in a film in which nothing was found to swing, so that the refusal can say what to change."""

import cmath

import numpy as np

from pendweb.records import Complexes, Floats, Pixels, Refusal
from pendweb.vision.frames import is_dark, quantile
from pendweb.vision.oscillation import FEWEST_POINTS, FEWEST_POINTS_A_CYCLE
from pendweb.vision.search import SPANS_S

# The period of a pendulum of 25 cm.
USUAL_PERIOD_S = 1.0
# Of the picture's longer side. Compression and a trembling camera move things by less.
LEAST_TRAVEL_SHARE = 0.05


def nothing_swings(time_s: Floats, views: int, pixels: Pixels, boldest_path: Complexes) -> Refusal:
    """From the frames' times, how often the view changed altogether, the last picture, and what moved most."""
    seconds = float(time_s[-1] - time_s[0])
    if seconds < USUAL_PERIOD_S or len(time_s) < FEWEST_POINTS:
        return Refusal("nothing-swings", cause="short", frames=len(time_s), seconds=seconds)
    if (rate_hz := (len(time_s) - 1) / seconds) < 1.5 * FEWEST_POINTS_A_CYCLE / USUAL_PERIOD_S:
        return Refusal("nothing-swings", cause="sparse", rate_hz=rate_hz)
    if views > 1 and seconds / views < 2 * SPANS_S[-1]:
        return Refusal("nothing-swings", cause="camera")
    if _travel_px(boldest_path) < LEAST_TRAVEL_SHARE * max(pixels.shape):
        return Refusal("nothing-swings", cause="dark") if is_dark(pixels) else Refusal("nothing-swings", cause="still")
    if _passages(boldest_path) <= 2:
        return Refusal("nothing-swings", cause="once")
    return Refusal("nothing-swings", cause="unsteady")


def _travel_px(path: Complexes) -> float:
    """How far it got by its usual steps. A trail that hops between flickering edges goes far without moving."""
    if len(path) < 2:
        return 0.0
    return min(float(np.abs(path - path[0]).max()), quantile(np.abs(np.diff(path)), 0.5) * len(path))


def _passages(path: Complexes) -> int:
    """How often it crosses the middle third of its range."""
    offsets = path - path.mean()
    along = (offsets * cmath.exp(-0.5j * cmath.phase(offsets @ offsets))).real
    third = np.minimum((along - along.min()) / np.ptp(along) * 3, 2).astype(np.intp)
    return int(np.count_nonzero(np.diff(third[third != 1])))
