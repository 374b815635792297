"""A run of coupled pendulums: its modes, its beat, and the energy that passes between them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.pairs.modes import CoupledSwing
from pendweb.experiments.pairs.angles import COLOURS, Angles, PairMeasured, angles_plot
from pendweb.experiments.result import UNCERTAINTIES, Hint, Overview, Result, Topic
from pendweb.experiments.run import Run
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Curve, Plot, Readout, Table
from pendweb.formats.report import Block
from pendweb.records import Caution, Quantity
from pendweb.words import Notice, notice
from pendweb.words.language import measured, number, phrase, say

LABELS = phrase("First pendulum"), phrase("Second pendulum")
BEAT = Readout("beat", phrase("Beat period"), "s")
COUPLING = Readout("coupling", phrase("Coupling"))
SLOW_MODE = Readout("slow-mode", phrase("Slow mode"), "s")
FAST_MODE = Readout("fast-mode", phrase("Fast mode"), "s")
ONLY_MODE = Readout("only-mode", phrase("Period of the mode"), "s")
# These cautions describe the run, and do not make it doubtful.
SAID_IN_THE_VERDICT = ("coupled-in-phase-only", "coupled-opposed-only")
ENERGY_MOMENTS = 400
NOTABLY_UNEQUAL = 0.05


@dataclass(frozen=True)
class CoupledMeasurement(PairMeasured):
    """The modes of two coupled pendulums. `dataclasses.asdict` of it is the JSON of `pendweb coupled`."""

    mode_periods_s: tuple[Quantity, ...]  # the slower first; one only, if the other is not excited
    mode_shapes: tuple[str, ...]  # "in-phase" or "opposed"
    beat_period_s: Quantity | None
    coupling: Quantity | None  # (ω₂² − ω₁²)/(ω₂² + ω₁²)
    rms_deg: float
    frames: int
    tracked: int
    start_s: float
    end_s: float
    warnings: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class CoupledResult(Result):
    run: Run
    angles: Angles
    swing: CoupledSwing

    @property
    def fit(self) -> object:
        return self.swing

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.swing.cautions, *self.angles.cautions

    @property
    def is_doubtful(self) -> bool:
        return any(caution.code not in SAID_IN_THE_VERDICT for caution in self.cautions)

    @property
    def verdict(self) -> str:
        if any(caution.code == "coupled-modes-not-separated" for caution in self.swing.cautions):
            return say("The recording is too short to separate the two modes.")
        if len(self.swing.modes) == 1:
            period = measured(self.swing.modes[0].period_s, "s")
            return say("Only one mode is excited. Its period is {period}.", period=period)
        if self.swing.beat_period_s is None:
            return say("No energy passes between the pendulums.")
        beat = measured(self.swing.beat_period_s, "s")
        return say("The energy passes to the other pendulum and back every {beat}.", beat=beat)

    def overview(self) -> Overview:
        swing = self.swing
        start_s, end_s = swing.samples.time_s[[0, -1]].tolist()
        summary = say(
            "Both angles. The shaded stretch from {start:.1f} to {end:.1f} s is measured.", start=start_s, end=end_s
        )
        plot = angles_plot(swing.recording, LABELS, summary, (start_s, end_s))
        overview = Overview((ONLY_MODE.of(swing.modes[0].period_s),), plot=plot, notes=self.angles.timing_lines())
        if len(swing.modes) == 1:
            return overview
        modes = SLOW_MODE.of(swing.modes[0].period_s), FAST_MODE.of(swing.modes[1].period_s)
        return replace(overview, headline=(BEAT.of(swing.beat_period_s), COUPLING.of(swing.coupling)), readouts=modes)

    def topics(self) -> tuple[Topic, ...]:
        return (
            Topic("exchange", say("Where the energy is"), self._energy_blocks, is_unfolded=True),
            Topic("modes", say("The modes"), self._modes_blocks, is_unfolded=True),
        )

    def method(self) -> tuple[str, ...]:
        fit = say(
            "Both angles were fitted with the same decaying waves, one for each mode. The beat period is "
            "2π/(ω₂ − ω₁), and the coupling is (ω₂² − ω₁²)/(ω₂² + ω₁²). The periods are means over the stretch."
        )
        return fit, say(UNCERTAINTIES)

    def measurement(self) -> CoupledMeasurement:
        swing = self.swing
        return CoupledMeasurement(
            mode_periods_s=tuple(mode.period_s for mode in swing.modes),
            mode_shapes=tuple(mode.shape for mode in swing.modes),
            beat_period_s=swing.beat_period_s,
            coupling=swing.coupling,
            rms_deg=math.degrees(swing.rms_rad),
            frames=self.angles.frames,
            tracked=self.angles.tracked,
            start_s=float(swing.samples.time_s[0]),
            end_s=float(swing.samples.time_s[-1]),
            warnings=tuple(map(notice, self.cautions)),
        ).made_from(self)

    def csv_table(self) -> CsvTable:
        return self.angles.csv_table()

    def _modes_blocks(self) -> tuple[Block, ...]:
        meaning = say(
            "Any motion of the pair is a sum of two modes. In one the pendulums swing in phase and leave the spring "
            "alone. In the other they swing opposed, and the spring hurries them."
        )
        misfit = say("The fitted modes miss the angles by {rms:.2g}° rms.", rms=math.degrees(self.swing.rms_rad))
        return Hint(meaning), self._modes_table(), misfit

    def _modes_table(self) -> Table:
        columns = (
            (
                say("In phase") if mode.shape == "in-phase" else say("Opposed"),
                measured(mode.period_s, "s"),
                *(f"{number(math.degrees(abs(amplitude)), '.1f')}°" for amplitude in mode.amplitudes_rad),
                f"{number(mode.damping_per_s, '.2g')} s⁻¹",
            )
            for mode in self.swing.modes
        )
        labels = "", say("Period"), say("First amplitude"), say("Second amplitude"), say("Damping, γ")
        header, *rows = zip(labels, *columns, strict=True)
        return Table(header, tuple(rows))

    def _energy_blocks(self) -> tuple[Block, ...]:
        ratio = self.swing.sensor_ratio
        unequal = say(
            "For the same energy, the second angle reads {share:.0f} % of the first. The sensors, masses or lengths "
            "differ, and the energies allow for that.",
            share=100 / ratio,
        )
        return (self._energy_plot(), unequal) if abs(math.log(ratio)) > NOTABLY_UNEQUAL else (self._energy_plot(),)

    def _energy_plot(self) -> Plot:
        """A small swing's energy goes as its amplitude squared."""
        start_s, end_s = self.swing.samples.time_s[[0, -1]]
        time_s = np.linspace(start_s, end_s, ENERGY_MOMENTS)
        weights = np.array([[1], [self.swing.sensor_ratio**2]])
        fitted = weights * np.abs(self.swing.waves(time_s)) ** 2
        cycles_s, seen = self.swing.measured_energies()
        percent = 100 / fitted[:, 0].sum()
        curves = [Curve(say("Total"), time_s, percent * fitted.sum(axis=0), "grey", "dashed")]
        for label, colour, line, points in zip(map(say, LABELS), COLOURS, fitted, weights * seen, strict=True):
            curves += (
                Curve(label, time_s, percent * line, colour),
                Curve("", cycles_s, percent * points, colour, "points"),
            )
        shares = 100 * fitted[0] / fitted.sum(axis=0)
        summary = say(
            "Dots are measured and lines are fitted. "
            "The first pendulum holds from {least:.0f} to {most:.0f} % of the energy.",
            least=float(shares.min()),
            most=float(shares.max()),
        )
        return Plot(say("Time (s)"), say("Energy (% of the start)"), tuple(curves), summary)
