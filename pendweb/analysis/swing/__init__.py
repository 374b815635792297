"""From a track or a signal to the period, amplitude and damping of one free swing.

`rhythm` finds what goes to and fro, `stretches` how long it swings freely, `waveform` and `timing` its period, and
`view` its amplitude. All fit the `motion` of a damped pendulum; `measure` puts them together, and `doubts` and
`surroundings` look for reasons to distrust the result. `live` is a quick estimate for a track that still grows.
"""

from pendweb.analysis.swing.live import estimate
from pendweb.analysis.swing.measure import measure_in_slices, measure_swing
from pendweb.analysis.swing.results import Estimate, Swing
from pendweb.analysis.swing.smoothing import smoothed

__all__ = ["Estimate", "Swing", "estimate", "measure_in_slices", "measure_swing", "smoothed"]
