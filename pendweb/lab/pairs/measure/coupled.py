"""Coupled pendulums as an experiment of the Measure panel."""

from collections.abc import Sequence

from pendweb.dynamics.coupled import beat_period_s, coupling
from pendweb.formats.figures import Point
from pendweb.lab.pairs.measure.experiment import PairExperiment, Slices
from pendweb.lab.pairs.measure.filming import Sight
from pendweb.lab.pairs.results.coupled import CoupledRun, pendulum_labels
from pendweb.lab.pairs.results.run import Recorded
from pendweb.lab.results.headline import UNKNOWN
from pendweb.lab.view import View
from pendweb.synthetic.pairs import CoupledMotion, PairFilm, sample_coupled_film
from pendweb.vision.pairs import CoupledTracker
from pendweb.words.language import number, phrase, say

LIVE_WORDS = {
    "searching": phrase("Looking for the two bobs…"),
    "not-found": phrase("Two swinging bobs have not been seen yet. Keep both in the picture, or tap each of them."),
    "lost": phrase("A bob is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following both bobs. Record until each has come to a standstill twice."),
}


class CoupledExperiment(PairExperiment[CoupledRun]):
    kind = "coupled"
    invitation = phrase("Join two pendulums with a spring. Turn on the camera, open a file, or try the sample.")
    needs_its_release = False
    said_in_the_verdict = ("coupled-in-phase-only", "coupled-opposed-only")

    def view(self) -> View:
        return super().view() if self._run else {"beat": UNKNOWN, "coupling": UNKNOWN, **super().view()}

    def _labels(self) -> tuple[str, str]:
        return pendulum_labels()

    def _live_words(self, sight: Sight) -> str:
        return say(LIVE_WORDS[sight])

    def _new_tracker(self, taps_px: Sequence[Point]) -> CoupledTracker:
        return CoupledTracker(taps_px)

    def _sample_film(self) -> PairFilm:
        return sample_coupled_film()

    def _truth_rows(self, run: CoupledRun) -> tuple[tuple[str, str, str], ...]:
        periods_s = CoupledMotion().mode_periods_s
        truths = {
            "beat": f"{number(beat_period_s(*periods_s), '.5f')} s",
            "coupling": number(coupling(*periods_s), ".6f"),
            "slow-mode": f"{number(periods_s[0], '.6f')} s",
            "fast-mode": f"{number(periods_s[1], '.6f')} s",
        }
        return tuple((label, truths.get(name, ""), found.text) for name, (label, found) in run.readouts().items())

    def _measuring(self, recorded: Recorded) -> Slices[CoupledRun]:
        yield None
        return CoupledRun.of(recorded)
