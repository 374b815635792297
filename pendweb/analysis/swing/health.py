"""How good a recording is within its measured stretch."""

import numpy as np

from pendweb.analysis.swing.results import Health
from pendweb.analysis.swing.samples import Samples, median
from pendweb.analysis.swing.stretches import misfit_share
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Signal, Track

# A pause counts as a gap when at least two frames are missing.
GAP_IN_FRAMES = 2.5


def health_of(recording: Track | Signal, found: Samples, swing: Waveform) -> Health:
    start_s, end_s = swing.samples.span_s
    frames = int(np.count_nonzero((recording.time_s >= start_s) & (recording.time_s <= end_s)))
    seen = found.between(start_s, end_s)
    pauses_s = np.diff(seen.time_s)
    gaps_s = pauses_s[pauses_s > GAP_IN_FRAMES * median(pauses_s[pauses_s > 0])]
    return Health(
        clock=recording.clock if isinstance(recording, Track) else "table",
        frame_rate_hz=(frames - 1) / (end_s - start_s),
        gaps=len(gaps_s),
        longest_gap_s=float(gaps_s.max(initial=0)),
        tracked_share=len(seen) / frames,
        residual=float(np.sqrt(np.mean(np.sum(swing.errors**2, axis=0)))),
        residual_share_of_amplitude=misfit_share(swing),
    )
