"""A phone that is itself the bob, while it swings."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.gyroscope import angle_from_rates
from pendweb.analysis.swing import Estimate, estimate_without_arc
from pendweb.analysis.swing.samples import median
from pendweb.experiments.experiment import LONG_SEARCH_S, SensorRecorder, Sight
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.experiments.simple.plots import Scale, live_plot
from pendweb.experiments.simple.readouts import live_overview
from pendweb.formats.figures import Plot
from pendweb.records import Floats, Recording, Refusal, Signal
from pendweb.slices import Slices

# A hanging phone feels about g along its string. Much less is no reading of gravity.
LEAST_PULL_M_S2 = 5.0


class GyroscopeRecorder(SensorRecorder):
    def __init__(self) -> None:
        self._readings = np.empty((7, 0))
        self._signal: Signal | None = None
        self._estimate: Estimate | None = None

    @property
    def angle_rad(self) -> float | None:
        grown = self._grown()
        return float(grown.angle_rad[-1]) if grown else None

    def read(self, time_s: Floats, rates_rad_s: Floats, accelerations_m_s2: Floats) -> None:
        self._readings = np.hstack([self._readings, np.vstack([time_s, rates_rad_s, accelerations_m_s2])])

    def refresh(self, run: Run) -> tuple[Sight, Recording]:
        with suppress(Refusal):
            self._signal = self._recording()
            self._estimate = estimate_without_arc(self._signal) if self._signal.kind == "angle" else None
        if self._signal and self._estimate and self._estimate.period_s:
            return "following", self._signal
        return "not-found" if self._readings[0].max(initial=0) > LONG_SEARCH_S else "searching", ()

    def overview(self, run: Run) -> Overview | None:
        setup = replace(run.setup, swing_axis=self._signal.axis if self._signal else None)
        return live_overview(replace(run, setup=setup), self._estimate) if self._estimate else None

    def growing_plot(self, run: Run) -> Plot | None:
        grown = self._grown()
        return live_plot(grown, Scale.of_angles()) if grown else None

    def finish(self) -> Slices[Recording]:
        yield None
        return self._recording()

    def _recording(self) -> Signal:
        accelerations = self._readings[4:, np.isfinite(self._readings[4:]).all(axis=0)]
        pull = median(accelerations) if accelerations.size else np.zeros(3)
        size = float(np.linalg.norm(pull))
        down = -pull / size if size > LEAST_PULL_M_S2 else None
        return angle_from_rates(self._readings[0], self._readings[1:4], "sensor", down)

    def _grown(self) -> Estimate | None:
        """The last estimate, and the turn about its axis since then."""
        if (found := self._estimate) is None or self._signal is None or self._signal.axis is None:
            return None
        since = self._readings[:, self._readings[0] >= found.time_s[-1]]
        angle_rad = found.angle_rad[-1] + running_integral(np.array(self._signal.axis) @ since[1:4], since[0])
        time_s = np.append(found.time_s, since[0, 1:])
        return replace(found, time_s=time_s, angle_rad=np.append(found.angle_rad, angle_rad[1:]))
