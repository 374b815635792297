"""A mass on a spring as an experiment."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Swing
from pendweb.experiments.experiment import (
    SLOW_MOTION,
    Recorder,
    Sample,
    SetupField,
    Sight,
    TruthRows,
    Varied,
    beside_the_truth,
    setup_rule,
)
from pendweb.experiments.result import Overview, Result
from pendweb.experiments.run import Run
from pendweb.experiments.simple.experiment import Simple
from pendweb.experiments.simple.readouts import PERIOD
from pendweb.experiments.spring.result import SPRING_CONSTANT, SpringPassageResult, SpringResult, remark
from pendweb.experiments.tables import TableReading
from pendweb.formats.figures import Point
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.records import Clock, Refusal
from pendweb.words.language import measured, number, phrase, say
from pendweb.words.numbers import GRAM

if TYPE_CHECKING:
    from pendweb.analysis.passages import PassageFit
    from pendweb.synthetic import Film

FIELDS = {
    "mass": SetupField("bob_mass_kg", setup_rule("bob_mass_kg", GRAM)),
    "mass-uncertainty": SetupField("mass_uncertainty_kg", setup_rule("mass_uncertainty_kg", GRAM)),
    "spring-mass": SetupField("spring_mass_kg", setup_rule("spring_mass_kg", GRAM)),
}
LIVE_WORDS: dict[Sight, str] = {
    "searching": phrase("Looking for the mass…"),
    "not-found": phrase("No bouncing seen yet. Keep all of it in the picture, in good light."),
    "lost": phrase("The mass is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following the mass. The longer it bounces, the smaller the uncertainty."),
}
BATCH_COLUMNS = {
    "period_s": (phrase("Period (s)"), 1),
    "damping_per_s": (phrase("Damping (s⁻¹)"), 1),
    "spring_constant_n_m": (phrase("k (N/m)"), 1),
}


class Spring(Simple):
    invitation = phrase("Bounce a mass on a spring. Turn on the camera, open a video, or try the sample.")
    release_step = phrase("Pull the mass a little along the spring, let it go, then press Start.")
    aiming_words = phrase("Aim at the mass, set it bouncing, then press Start.")
    countdown_words = phrase("Let the mass go, and step back.")
    live_words = LIVE_WORDS
    fields = FIELDS | SLOW_MOTION
    batch_columns = BATCH_COLUMNS
    marking_tools = "bob", "moments"
    varied = Varied("mass", "spring", phrase("Next mass"), phrase("Type the next mass."), phrase("Mass"), "g", GRAM)
    csv_name = "displacements"
    is_pendulum = False

    def recorder(self, clock: Clock, taps_px: Sequence[Point] = ()) -> Recorder:
        from pendweb.experiments.spring.recorder import MassRecorder  # a table needs no OpenCV

        return MassRecorder(clock, taps_px[0] if taps_px else None)

    def read_table(self, sheet: Sheet, options: TableOptions) -> TableReading:
        """A pendulum's height and pull beat twice a period, but a spring's keep its own pace."""
        try:
            reading = super().read_table(sheet, options)
        except Refusal as refusal:
            if refusal.code != "table-only-string-axis":
                raise
            reading = super().read_table(sheet, replace(options, value_columns=(str(refusal.facts["column"]),)))
        assert not isinstance(reading.recording, tuple)
        cautions = tuple(caution for caution in reading.recording.cautions if caution.code != "table-may-beat-twice")
        return replace(reading, recording=replace(reading.recording, cautions=cautions))

    def sample(self) -> Sample:
        from pendweb.synthetic import spring

        film, setup = spring.spring_film(), Setup(bob_mass_kg=spring.MASS_KG, spring_mass_kg=spring.SPRING_MASS_KG)
        return Sample(film.frames(), Run("spring", setup=setup), partial(_truth_rows, film, spring.CONSTANT_N_M))

    def overview(self, run: Run) -> Overview:
        return Overview((PERIOD, SPRING_CONSTANT), remark(run.setup), super().overview(run).plot)

    def batch_note(self, run: Run) -> str:
        if mass := run.setup.mass:
            return say("Every k rests on the same mass, {mass}.", mass=measured(mass.scaled(1 / GRAM), "g"))
        return remark(run.setup)

    def result_of_swing(self, run: Run, swing: Swing) -> Result:
        return SpringResult(run, swing)

    def result_of_passages(self, run: Run, passages: "PassageFit") -> Result:
        return SpringPassageResult(run, passages)


def _truth_rows(film: "Film", constant_n_m: float, result: Result) -> TruthRows:
    assert isinstance(result, SpringResult)
    truth = film.truth(result.run.file_s(result.swing.start_s), result.run.file_s(result.swing.end_s))
    true_values = {
        "period": f"{number(truth.period_s, '.6f')} s",
        "spring-constant": f"{number(constant_n_m, '.3f')} N/m",
        "damping": f"{number(truth.damping_per_s, '.5f')} s⁻¹",
    }
    return beside_the_truth(result.readouts(), true_values)


EXPERIMENT = Spring()
