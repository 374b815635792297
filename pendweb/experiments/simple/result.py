"""The result of a simple pendulum."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pendweb.analysis.gravity import USUAL_PHONE_M, implied_length
from pendweb.analysis.plausibility import cautions_about, cautions_about_decay, cautions_about_period
from pendweb.analysis.setup import Setup
from pendweb.experiments.result import UNCERTAINTIES, Overview, Result, Topic, timing_line
from pendweb.experiments.simple import readouts
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.measurement import Measurement
from pendweb.experiments.simple.plots import angle_plot, cycle_plot, moment_shapes, track_drawing, trail_shapes
from pendweb.experiments.simple.topics import topics_of
from pendweb.experiments.simple.topics.cycles import cycles_csv
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Readout, Shapes, Table
from pendweb.formats.notebook import Summary, summary_of
from pendweb.formats.report import Block
from pendweb.records import Caution, Floats, Quantity, Track
from pendweb.words import notice
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import measured, number, phrase, say, school_text

if TYPE_CHECKING:
    from pendweb.experiments.simulation.overlay import MeasuredSwing

SHAPE_NAMES = {"ball": phrase("Ball on a string"), "rod": phrase("Uniform rod"), "phone": phrase("Phone in a cradle")}
EQUATION_FITTED = phrase(
    "The equation θ″ = −ω₀² sin θ − friction was fitted to every point of the stretch, allowing for dry friction, "
    "viscous friction and air drag. The small-angle period is 2π/ω₀. The period is the mean over the stretch."
)
SIGNAL_FITTED = phrase(
    "The recording holds no angle, so a damped oscillation was fitted to it and no amplitude is given."
)
SEEN_IN_PERSPECTIVE = phrase(
    "In the picture the string swings out by {degrees:.0f}°. "
    "The path shows that the camera did not face it squarely, and the amplitude allows for that."
)
VISIBLE_ANGLE_RAD = math.radians(1)


class SimpleResult(FittedRun, Result):
    @property
    def fit(self) -> object:
        return self.swing

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        own = *self.swing.cautions, *cautions_about_decay(self.swing)
        if self.gravity is None:
            return *own, *cautions_about_period(self.best_period_s, self.setup)
        no_amplitude = () if "amplitude" in self.gravity.factors else (Caution("g-without-amplitude"),)
        return (*own, *no_amplitude, *cautions_about(self.gravity.g_m_s2, self.setup, self.swing))

    @property
    def verdict(self) -> str:
        period = school_text(self.swing.period_s, "s")
        if self.cautions or answers_are_hidden():
            return say("The period is {period}.", period=period)
        if self.g_m_s2:
            return say("The period is {period}, and g is {g}.", period=period, g=measured(self.g_m_s2, "m/s²"))
        return say("The period is {period}. Type the length to get g.", period=period)

    @property
    def conclusion(self) -> str:
        return readouts.theory(self.setup, self._pendulums_period_s)

    @property
    def choices(self) -> tuple[Sequence[str], int]:
        stretches = self.swing.stretches
        labels = [say("{start:.1f} to {end:.1f} s", start=each.start_s, end=each.end_s) for each in stretches]
        return labels, self.swing.choice

    @property
    def likelier_kind(self) -> str | None:
        return "spring" if any(caution.code == "straight-path" for caution in self.swing.cautions) else None

    @property
    def summary(self) -> Summary | None:
        return summary_of(self.swing, self.g_m_s2)

    def readouts(self) -> tuple[Readout, ...]:
        swing = self.swing
        return (
            readouts.PERIOD.of(swing.period_s),
            readouts.GRAVITY.of(self.g_m_s2),
            readouts.SMALL_ANGLE_PERIOD.of(swing.small_angle_period_s),
            readouts.AMPLITUDE.of(swing.amplitude_rad),
            readouts.DAMPING.of(swing.damping_per_s),
        )

    def overview(self) -> Overview:
        period, gravity, *others = self.readouts()
        notes = (
            say(readouts.ABOUT_SMALL_ANGLES),
            say("The amplitude here is that at the start. The notebook lists its mean."),
            *self._about_perspective(),
            self._health_line(),
        )
        remark = readouts.remark(self.setup, self._pendulums_period_s)
        return Overview(
            (period, gravity), remark, angle_plot(self), tuple(others), notes, cycle_plot(self.swing.cycles)
        )

    def topics(self) -> tuple[Topic, ...]:
        return topics_of(self)

    def setup_blocks(self) -> tuple[Block, ...]:
        track, arc = self.run.recording, self.swing.arc
        drawings = (track_drawing(track, arc, self.swing.used),) if isinstance(track, Track) and arc else ()
        return setup_table(self.setup), *drawings

    def method(self) -> tuple[str, ...]:
        steps = []
        if self.swing.health.clock == "sensor":
            steps.append(
                say("The phone was the bob. Its gyroscope's rate of turning was integrated to give the angle.")
            )
        elif self.swing.health.clock != "table":
            steps.append(say("The bob was followed through the frames of a video, each at its own timestamp."))
        if self.swing.arc:
            steps.append(say("An arc was fitted to the bob's positions, which turns each of them into an angle."))
        elif self.has_angles and self.swing.health.clock == "table":
            steps.append(say("The angles were read from a table."))
        steps += self._about_perspective()
        return " ".join(steps), say(EQUATION_FITTED if self.has_angles else SIGNAL_FITTED), say(UNCERTAINTIES)

    def terminal_lines(self) -> tuple[str, ...]:
        """With times to pass to --start and --end, and so on the file's own clock."""
        swing, file_s = self.swing, self.run.file_s
        others = [
            f"Another free swing: --start {file_s(stretch.start_s):.1f} --end {file_s(stretch.end_s):.1f}"
            for stretch in swing.stretches
            if stretch.end_s <= swing.start_s or stretch.start_s >= swing.end_s
        ]
        stretch = f"Measured from {file_s(swing.start_s):.1f} to {file_s(swing.end_s):.1f} s of the file."
        return *self._about_perspective(), self._health_line(), stretch, *others

    def shapes(self, time_s: float) -> Shapes:
        track = self.run.recording
        return moment_shapes(track, self.swing.arc, time_s) if isinstance(track, Track) else ()

    def trail(self, time_s: float) -> Shapes:
        track = self.run.recording
        return trail_shapes(track, self.swing.used, time_s) if isinstance(track, Track) else ()

    def for_the_simulator(self) -> "Callable[[], MeasuredSwing] | None":
        return self._measured_swing if self.swing.small_angle_period_s else None

    def measurement(self) -> Measurement:
        swing = self.swing
        return Measurement(
            period_s=swing.period_s,
            small_angle_period_s=swing.small_angle_period_s,
            amplitude_deg=swing.amplitude_rad and swing.amplitude_rad.scaled(math.degrees(1)),
            damping_per_s=swing.damping_per_s,
            quality_factor=self.quality_factor,
            friction=swing.friction.verdict,
            length_m=self.setup.length,
            implied_length_m=self._pendulums_period_s and implied_length(self._pendulums_period_s, self.setup),
            g_m_s2=self.g_m_s2,
            frames=swing.frames,
            tracked=swing.tracked,
            start_s=swing.start_s,
            end_s=swing.end_s,
            free_swings=swing.stretches,
            health=swing.health,
            warnings=tuple(map(notice, self.cautions)),
        ).made_from(self)

    def csv_table(self) -> CsvTable:
        """A row for each frame in which the bob was found. What is no angle gets a column of its own."""
        swing, unknown = self.swing, np.full(len(self.swing.time_s), np.nan)
        columns = {"t_s": swing.time_s, "angle_deg": unknown, "x_px": unknown, "y_px": unknown}
        if isinstance(track := self.run.recording, Track):
            columns |= {"x_px": track.x_px, "y_px": track.y_px}
        columns |= {"angle_deg": np.degrees(swing.angle_rad)} if self.curves_are_angles else {"signal": swing.angle_rad}
        return self._rows_with_a_bob(columns)

    def _rows_with_a_bob(self, columns: Mapping[str, Floats]) -> CsvTable:
        return tuple(columns), np.column_stack(tuple(columns.values()))[np.isfinite(self.swing.angle_rad)].tolist()

    @property
    def _pendulums_period_s(self) -> Quantity | None:
        """What moves in a straight line may be no pendulum, and then implies no length."""
        return None if self.likelier_kind else self.best_period_s

    def cycles_table(self) -> CsvTable:
        return cycles_csv(self)

    def _about_perspective(self) -> tuple[str, ...]:
        """For whoever holds a protractor against the screen, and reads another angle."""
        arc, amplitude_rad = self.swing.arc, self.swing.amplitude_rad
        if not (arc and amplitude_rad) or arc.pivot_from == "arc":
            return ()
        if abs(arc.amplitude_in_picture_rad - amplitude_rad.value) < max(amplitude_rad.uncertainty, VISIBLE_ANGLE_RAD):
            return ()
        return (say(SEEN_IN_PERSPECTIVE, degrees=math.degrees(arc.amplitude_in_picture_rad)),)

    def _health_line(self) -> str:
        health = self.swing.health
        timing = timing_line(health.clock, health.frame_rate_hz, health.tracked_share)
        fit = say(
            "Gaps: {gaps}. Residual: {residual:.2f} % of the amplitude.",
            gaps=health.gaps,
            residual=100 * health.residual_share_of_amplitude,
        )
        return f"{timing} {fit}"

    def _measured_swing(self) -> "MeasuredSwing":
        from pendweb.experiments.simulation.overlay import MeasuredSwing  # brings every solver

        swing, first = self.swing, int(np.argmax(self.swing.used))
        return MeasuredSwing(
            swing.time_s,
            swing.angle_rad,
            self.best_period_s.value,
            start_s=float(swing.time_s[first]),
            start_angle_rad=float(swing.fitted_rad[first]),
            start_velocity_rad_s=float(swing.fitted_rad_s[first]),
            length_m=self.setup.length_m if self.setup.shape == "ball" else None,
            friction=swing.friction.coefficients,
        )


def setup_table(setup: Setup) -> Table:
    def typed(si_value: float | None, units_per_si: float, unit: str) -> str:
        return "" if si_value is None else number(si_value * units_per_si, ".6g") + unit

    is_phone, (height_m, width_m, _) = setup.shape == "phone", USUAL_PHONE_M
    rows = [
        (say("Shape"), say(SHAPE_NAMES[setup.shape])),
        (say("Length"), measured(setup.length.scaled(100), "cm") if setup.length else say("not given")),
        (say("Diameter of the ball"), typed(setup.bob_diameter_m, 1000, " mm") if setup.shape == "ball" else ""),
        (say("Height of the phone"), typed(setup.phone_height_m or height_m, 1000, " mm") if is_phone else ""),
        (say("Width of the phone"), typed(setup.phone_width_m or width_m, 1000, " mm") if is_phone else ""),
        (say("Mass of the bob"), typed(setup.bob_mass_kg, 1000, " g")),
        (say("Mass of the string"), typed(setup.string_mass_kg, 1000, " g") if setup.shape == "ball" else ""),
        (say("Latitude"), typed(setup.latitude_rad, math.degrees(1), "°")),
        (say("Height above sea level"), typed(setup.height_m, 1, " m")),
    ]
    return Table(("", ""), tuple((label, value) for label, value in rows if value))
