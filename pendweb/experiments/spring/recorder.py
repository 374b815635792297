"""A mass on a spring while it is being followed."""

from dataclasses import replace

import numpy as np

from pendweb.analysis.spring import measure_spring_constant
from pendweb.analysis.swing import Estimate, estimate_without_arc
from pendweb.analysis.swing.samples import direction_of, found_in
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.experiments.simple.plots import Scale, camera_shift, cycle_plot, live_plot
from pendweb.experiments.simple.readouts import PERIOD, RECENT_PERIOD
from pendweb.experiments.simple.recorder import BobRecorder
from pendweb.experiments.spring.result import SPRING_CONSTANT, remark
from pendweb.formats.figures import Plot
from pendweb.records import Track

# A few bounces show the line along which the mass moves.
LINE_POINTS = 120


class MassRecorder(BobRecorder):
    def overview(self, run: Run) -> Overview | None:
        if (found := self._estimate) is None:
            return None
        constant = found.period_s and measure_spring_constant(run.setup, found.period_s)
        return Overview(
            (PERIOD.of(found.period_s), SPRING_CONSTANT.of(constant.k_n_m if constant else None)),
            remark(run.setup),
            live_plot(found, Scale.of_pixels()),
            (RECENT_PERIOD.of(found.recent_period_s),),
            cycle_plot=cycle_plot(found.cycles),
        )

    def growing_plot(self, run: Run) -> Plot | None:
        """The last estimate, and how far the trail has since gone along the line."""
        if (found := self._estimate) is None:
            return None
        seen = found_in(self._track)[-LINE_POINTS:]
        since = np.array([(time_s, *place) for time_s, place in self._trail if time_s > seen.time_s[-1]]).reshape(-1, 3)
        moved_px = (since[:, 1:] - camera_shift(self._track, -1) - seen.values[:, -1]) @ direction_of(seen.values)
        time_s, shifts_px = np.append(found.time_s, since[:, 0] / run.slowed), found.angle_rad[-1] + moved_px
        return live_plot(
            replace(found, time_s=time_s, angle_rad=np.append(found.angle_rad, shifts_px)), Scale.of_pixels()
        )

    def _estimated(self, track: Track) -> Estimate | None:
        return estimate_without_arc(track)
