"""The live view's plots of a driven pendulum, worked out beside the animation."""

from dataclasses import replace

from pendweb.dynamics.release import Release
from pendweb.dynamics.simple import Drive
from pendweb.experiments.simulation.driven import PoincareSection, ResonanceCurve
from pendweb.formats.figures import Plot
from pendweb.lab.job import Job


class DrivenPlots:
    """The resonance curve holds for any start and any frequency, and so outlasts a change of those."""

    def __init__(self, release: Release, drive: Drive, before: "DrivenPlots | None") -> None:
        self.release, self._drive = release, drive
        self._subject = replace(release.pendulum, drive=replace(drive, frequency_hz=0))
        self._section = PoincareSection(release, drive)
        self._section_job = Job(self._section.trace())
        self._curve: ResonanceCurve
        self._curve_job: Job[None]
        if before and before._subject == self._subject:
            self._curve, self._curve_job = before._curve, before._curve_job
        else:
            self._curve = ResonanceCurve(release.pendulum, drive)
            self._curve_job = Job(self._curve.trace())
        self._jobs = [self._section_job, self._curve_job]

    @property
    def is_working(self) -> bool:
        return any(job.running for job in self._jobs)

    def work(self) -> None:
        """One slice, of each job in turn."""
        self._jobs = [job for job in reversed(self._jobs) if job.running]
        if self._jobs:
            self._jobs[0].do_a_slice()

    def section_plot(self) -> Plot:
        return self._section.plot()

    def resonance_plot(self, present_rad: float) -> Plot:
        return self._curve.plot(self._drive.frequency_hz, present_rad)
