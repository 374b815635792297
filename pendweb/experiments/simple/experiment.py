"""The simple pendulum as an experiment."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from pendweb.analysis.setup import SHAPES, Setup
from pendweb.analysis.swing import Swing, measure_in_slices
from pendweb.experiments.experiment import (
    SLOW_MOTION,
    Experiment,
    MarkingTool,
    Recorder,
    Sample,
    SensorRecorder,
    SetupField,
    Sight,
    TruthRows,
    Varied,
    beside_the_truth,
    setup_rule,
)
from pendweb.experiments.result import Overview, Result
from pendweb.experiments.run import Run
from pendweb.experiments.simple.plots import recorded_plot
from pendweb.experiments.simple.readouts import GRAVITY, PERIOD, SMALL_ANGLE_PERIOD, theory
from pendweb.experiments.simple.result import SimpleResult
from pendweb.experiments.tables import TableReading, table_reading
from pendweb.formats.figures import Point
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.formats.tables.recording import recording_in
from pendweb.records import Clock, Signal
from pendweb.slices import Progressing
from pendweb.words.language import measured, number, phrase, say
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, MILLI

if TYPE_CHECKING:
    from pendweb.analysis.passages import PassageFit
    from pendweb.synthetic import Film

FIELDS = {
    "shape": SetupField("shape", options=SHAPES),
    "length": SetupField("length_m", setup_rule("length_m", CENTIMETRE)),
    "length-uncertainty": SetupField("length_uncertainty_m", setup_rule("length_uncertainty_m", MILLI)),
    "bob-diameter": SetupField("bob_diameter_m", setup_rule("bob_diameter_m", MILLI)),
    "bob-mass": SetupField("bob_mass_kg", setup_rule("bob_mass_kg", GRAM)),
    "string-mass": SetupField("string_mass_kg", setup_rule("string_mass_kg", GRAM)),
    "phone-height": SetupField("phone_height_m", setup_rule("phone_height_m", MILLI)),
    "phone-width": SetupField("phone_width_m", setup_rule("phone_width_m", MILLI)),
    "latitude": SetupField("latitude_rad", setup_rule("latitude_rad", DEGREE), describes="place"),
    "height": SetupField("height_m", setup_rule("height_m"), describes="place"),
}
LIVE_WORDS: dict[Sight, str] = {
    "searching": phrase("Looking for the swing…"),
    "not-found": phrase("No swing seen yet. Keep all of it in the picture, in good light."),
    "lost": phrase("The bob is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following the bob. The longer it swings, the smaller the uncertainty."),
}
BATCH_COLUMNS = {
    "period_s": (phrase("Period (s)"), 1),
    "small_angle_period_s": (phrase("Small-angle period (s)"), 1),
    "amplitude_deg": (phrase("Amplitude (°)"), 1),
    "damping_per_s": (phrase("Damping (s⁻¹)"), 1),
    "g_m_s2": (phrase("g (m/s²)"), 1),
    "implied_length_m": (phrase("Implied length (cm)"), 100),
}


class Simple(Experiment):
    invitation = phrase("Swing anything on a string. Turn on the camera, open a video, or try the sample.")
    live_words = LIVE_WORDS
    fields = FIELDS | SLOW_MOTION
    batch_columns = BATCH_COLUMNS
    makes_series = True
    varied = Varied(
        "length",
        "length",
        phrase("Next length"),
        phrase("Type the next length."),
        phrase("Length"),
        "cm",
        CENTIMETRE,
    )
    marking_tools: ClassVar[tuple[MarkingTool, ...]] = "bob", "pivot", "moments"
    is_pendulum: ClassVar[bool] = True

    def recorder(self, clock: Clock, taps_px: Sequence[Point] = ()) -> Recorder:
        from pendweb.experiments.simple.recorder import BobRecorder  # a table needs no OpenCV

        return BobRecorder(clock, taps_px[0] if taps_px else None)

    def sensor_recorder(self) -> SensorRecorder | None:
        from pendweb.experiments.simple.sensor_recorder import GyroscopeRecorder  # few runs need it

        return GyroscopeRecorder() if self.is_pendulum else None

    def read_table(self, sheet: Sheet, options: TableOptions) -> TableReading:
        return table_reading(*recording_in(sheet, options))

    def analyse(self, run: Run, earlier: Result | None = None) -> Progressing[Result]:
        if (
            isinstance(earlier, SimpleResult)
            and run.has_the_motion_of(earlier.run)
            and run.choice == earlier.run.choice
        ):
            return self.result_of_swing(run, earlier.swing)
        yield None
        assert not isinstance(run.recording, tuple)
        if isinstance(run.recording, Signal) and run.recording.kind == "passages":
            return self.result_of_passages(run, _fitted_passages(run, run.recording))
        swing = yield from measure_in_slices(
            run.in_real_time(run.recording), run.real_span_s, run.choice, is_pendulum=self.is_pendulum
        )
        if isinstance(run.recording, Signal):
            swing = swing.with_scale_uncertainty(run.recording.scale_uncertainty)
        return self.result_of_swing(run, swing)

    def result_of_swing(self, run: Run, swing: Swing) -> Result:
        return SimpleResult(run, swing)

    def result_of_passages(self, run: Run, passages: "PassageFit") -> Result:
        from pendweb.experiments.simple.passages import PassageResult  # few runs need it

        return PassageResult(run, passages)

    def sample(self) -> Sample:
        from pendweb.synthetic import SAMPLE_GRAVITY_M_S2, SAMPLE_LENGTH_M, sample_film

        film, run = sample_film(), Run(setup=Setup(length_m=SAMPLE_LENGTH_M))
        return Sample(film.frames(), run, partial(_truth_rows, film, SAMPLE_GRAVITY_M_S2))

    def overview(self, run: Run) -> Overview:
        overview = Overview((PERIOD, GRAVITY), theory(run.setup, None), readouts=(SMALL_ANGLE_PERIOD,))
        if isinstance(run.recording, tuple):
            return overview
        return replace(overview, plot=recorded_plot(run.in_real_time(run.recording)))

    def batch_note(self, run: Run) -> str:
        if length := run.setup.length:
            return say("Every g rests on the same length, {length}.", length=measured(length.scaled(100), "cm"))
        return say("The implied length is the one that gives each period. Give the length you measured to get g.")


def _fitted_passages(run: Run, passages: Signal) -> "PassageFit":
    from pendweb.analysis.passages import fit_passages  # few runs need it

    passages = replace(run.in_real_time(passages), least_timing_s=run.real_s(passages.least_timing_s))
    return fit_passages(passages, run.real_span_s)


def _truth_rows(film: "Film", gravity_m_s2: float, result: Result) -> TruthRows:
    assert isinstance(result, SimpleResult)
    truth = film.truth(result.run.file_s(result.swing.start_s), result.run.file_s(result.swing.end_s))
    true_values = {
        "period": f"{number(truth.period_s, '.6f')} s",
        "small-angle-period": f"{number(truth.small_angle_period_s, '.6f')} s",
        "amplitude": f"{number(math.degrees(truth.amplitude_rad), '.2f')}°",
        "damping": f"{number(truth.damping_per_s, '.5f')} s⁻¹",
        "g": f"{number(gravity_m_s2, '.3f')} m/s²",
    }
    return beside_the_truth(result.readouts(), true_values)


EXPERIMENT = Simple()
