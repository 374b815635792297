"""A run of coupled pendulums: its modes, its beat, and the energy that passes between them."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np

from pendweb.analysis.pairs.modes import CoupledSwing, measure_coupled
from pendweb.formats.figures import Curve, Plot, Table
from pendweb.lab.pairs.results.run import COLOURS, Recorded, angles_plot
from pendweb.lab.results.headline import readout
from pendweb.lab.view import Text, View
from pendweb.records import Caution
from pendweb.words import notice
from pendweb.words.language import measured, number, say

ENERGY_MOMENTS = 400


def pendulum_labels() -> tuple[str, str]:
    return say("First pendulum"), say("Second pendulum")


@dataclass(frozen=True, eq=False)
class CoupledRun:
    recorded: Recorded
    swing: CoupledSwing

    @classmethod
    def of(cls, recorded: Recorded) -> "CoupledRun":
        return cls(recorded, measure_coupled(recorded.chosen()))

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.swing.cautions, *self.recorded.cautions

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

    def readouts(self) -> Mapping[str, tuple[str, Text]]:
        swing = self.swing
        periods = [readout(mode.period_s, "s") for mode in swing.modes]
        if len(periods) == 1:
            return {"only-mode": (say("Period of the mode"), periods[0])}
        return {
            "beat": (say("Beat period"), readout(swing.beat_period_s, "s")),
            "coupling": (say("Coupling"), readout(swing.coupling, "")),
            "slow-mode": (say("Slow mode"), periods[0]),
            "fast-mode": (say("Fast mode"), periods[1]),
        }

    def overview(self) -> Plot:
        start_s, end_s = self.swing.samples.time_s[[0, -1]].tolist()
        summary = say(
            "Both angles. The shaded stretch from {start:.1f} to {end:.1f} s is measured.", start=start_s, end=end_s
        )
        return angles_plot(self.swing.recording, pendulum_labels(), summary, (start_s, end_s))

    def sections(self) -> Mapping[str, View]:
        meaning = say(
            "Any motion of the pair is a sum of two modes. In one the pendulums swing in phase and leave the spring "
            "alone. In the other they swing opposed, and the spring hurries them."
        )
        misfit = say("The fitted modes miss the angles by {rms:.2g}° rms.", rms=math.degrees(self.swing.rms_rad))
        return {
            say("Where the energy is"): {"exchange-plot": self._energy_plot()},
            say("The modes"): {
                "modes-meaning": Text(meaning),
                "modes": self._modes_table(),
                "modes-misfit": Text(misfit),
            },
        }

    def method(self) -> tuple[str, ...]:
        fit = say(
            "Both angles were fitted with the same decaying waves, one for each mode. The beat period is "
            "2π/(ω₂ − ω₁), and the coupling is (ω₂² − ω₁²)/(ω₂² + ω₁²). The periods are means over the stretch."
        )
        return fit, say("Uncertainties are one standard deviation, and allow for errors that last over several frames.")

    def as_json(self) -> dict[str, object]:
        swing = self.swing
        return {
            "mode_periods_s": [asdict(mode.period_s) for mode in swing.modes],
            "mode_shapes": [mode.shape for mode in swing.modes],
            "beat_period_s": swing.beat_period_s and asdict(swing.beat_period_s),
            "coupling": swing.coupling and asdict(swing.coupling),
            "rms_deg": math.degrees(swing.rms_rad),
            "frames": self.recorded.frames,
            "tracked": self.recorded.tracked,
            "start_s": float(swing.samples.time_s[0]),
            "end_s": float(swing.samples.time_s[-1]),
            "warnings": [asdict(notice(caution)) for caution in self.cautions],
        }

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

    def _energy_plot(self) -> Plot:
        """A small swing's energy goes as its amplitude squared."""
        start_s, end_s = self.swing.samples.time_s[[0, -1]]
        time_s = np.linspace(start_s, end_s, ENERGY_MOMENTS)
        fitted = np.abs(self.swing.waves(time_s)) ** 2
        cycles_s, seen = self.swing.measured_energies()
        percent = 100 / fitted[:, 0].sum()
        curves = [Curve(say("Total"), time_s, percent * fitted.sum(axis=0), "grey", "dashed")]
        for label, colour, line, points in zip(pendulum_labels(), COLOURS, fitted, seen, strict=True):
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
