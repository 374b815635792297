"""From a track or a signal to the period, amplitude and damping of one free swing. `measure` takes these steps.

1. `samples`: the usable points of the recording.
2. `crossings`: where they pass the middle at a steady pace.
3. `free_swings`: how long a `waveform`, the recorded form of a damped pendulum's `motion`, fits them from there.
4. `period`: the mean period, free of steps of the `clock`, with an uncertainty that heeds the single `cycles`.
5. `amplitude`: the true angles, and so the small-angle period. A `film_model` of a `pinhole` camera is fitted to the
   path and the `pivot` under several `priors`, which are weighed by their `evidence`.
6. `friction`, `curves` and `cautions`: the law of the decay, what to plot, and reasons to distrust the `results`.

`live` is a quick estimate for a track that still grows.
"""

from pendweb.analysis.swing.curves import smoothed
from pendweb.analysis.swing.live import estimate, estimate_without_arc
from pendweb.analysis.swing.measure import measure_in_slices, measure_swing
from pendweb.analysis.swing.results import (
    Arc,
    Cycles,
    Estimate,
    FrictionFit,
    FrictionLaw,
    Health,
    PeriodBudget,
    Stretch,
    Swing,
)

__all__ = [
    "Arc",
    "Cycles",
    "Estimate",
    "FrictionFit",
    "FrictionLaw",
    "Health",
    "PeriodBudget",
    "Stretch",
    "Swing",
    "estimate",
    "estimate_without_arc",
    "measure_in_slices",
    "measure_swing",
    "smoothed",
]
