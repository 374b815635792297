"""Coupled pendulums as an experiment."""

from collections.abc import Sequence
from functools import partial

from pendweb.analysis.pairs.modes import measure_coupled
from pendweb.dynamics.coupled import beat_period_s, coupling
from pendweb.experiments.coupled.result import BEAT, COUPLING, LABELS, CoupledResult
from pendweb.experiments.experiment import Recorder, Sample, Sight, TruthRows, beside_the_truth
from pendweb.experiments.pairs.angles import Angles
from pendweb.experiments.pairs.experiment import PairExperiment
from pendweb.experiments.result import Result
from pendweb.experiments.run import Run
from pendweb.formats.figures import Point
from pendweb.records import Clock
from pendweb.slices import Progressing
from pendweb.words.language import number, phrase

LIVE_WORDS: dict[Sight, str] = {
    "searching": phrase("Looking for the two bobs…"),
    "not-found": phrase("Two swinging bobs have not been seen yet. Keep both in the picture, or tap each of them."),
    "lost": phrase("A bob is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following both bobs. Record until each has come to a standstill twice."),
}
BATCH_COLUMNS = {"beat_period_s": (phrase("Beat period (s)"), 1), "coupling": (phrase("Coupling"), 1)}


class Coupled(PairExperiment):
    kind = "coupled"
    invitation = phrase("Join two pendulums with a spring. Turn on the camera, open a file, or try the sample.")
    live_words = LIVE_WORDS
    headline = BEAT, COUPLING
    labels = LABELS
    batch_columns = BATCH_COLUMNS

    def recorder(self, clock: Clock, taps_px: Sequence[Point] = ()) -> Recorder:
        from pendweb.experiments.pairs.recorder import PairRecorder  # a table needs no OpenCV
        from pendweb.vision.pairs import CoupledTracker

        return PairRecorder(self, CoupledTracker(taps_px), clock)

    def analyse(self, run: Run, earlier: Result | None = None) -> Progressing[Result]:
        if isinstance(earlier, CoupledResult) and run.has_the_motion_of(earlier.run):
            return CoupledResult(run, earlier.angles, earlier.swing)
        yield None
        angles = Angles.of(run)
        return CoupledResult(run, angles, measure_coupled(angles.chosen()))

    def sample(self) -> Sample:
        from pendweb.synthetic.pairs import CoupledMotion, sample_coupled_film

        truth = partial(_truth_rows, *CoupledMotion().mode_periods_s)
        return Sample(sample_coupled_film().frames(), Run(self.kind), truth)


def _truth_rows(slow_s: float, fast_s: float, result: Result) -> TruthRows:
    true_values = {
        "beat": f"{number(beat_period_s(slow_s, fast_s), '.5f')} s",
        "coupling": number(coupling(slow_s, fast_s), ".6f"),
        "slow-mode": f"{number(slow_s, '.6f')} s",
        "fast-mode": f"{number(fast_s, '.6f')} s",
    }
    overview = result.overview()
    return beside_the_truth((*overview.headline, *overview.readouts), true_values)


EXPERIMENT = Coupled()
