"""Made-up readings of a phone that is the bob, as a browser gives them."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.synthetic.motion import Pendulum, Release, TrueMotion


@dataclass(frozen=True)
class Readings:
    time_s: np.ndarray
    rates_deg_s: np.ndarray  # a row for each axis
    down: np.ndarray
    axis: np.ndarray
    motion: TrueMotion

    @property
    def rates_rad_s(self):
        return np.radians(self.rates_deg_s)

    @property
    def period_s(self):
        return self.motion.pendulum.small_angle_period_s

    def amplitude_rad(self, time_s):
        return float(self.motion.amplitude_rad(np.array([time_s]))[0])

    def rows(self):
        """As the page sends them: the time, the three rates and the three accelerations."""
        return np.column_stack([self.time_s, self.rates_deg_s.T, np.tile(-9.8 * self.down, (len(self.time_s), 1))])


def swinging_phone(
    seed=0, *, amplitude_deg=None, period_s=None, handled=False, twist=(0, 1), jitter_s=0.001, duration_s=30
):
    """At 60 Hz, rounded to 0.1°/s, with an offset and in any orientation. A twist has its degrees and its period."""
    random = np.random.default_rng(seed)
    amplitude_rad = math.radians(amplitude_deg or random.uniform(5, 40))
    release = Release(3, amplitude_rad, duration_s - 3) if handled else Release(-random.uniform(0.1, 2), amplitude_rad)
    motion = TrueMotion(
        Pendulum(period_s or random.uniform(1, 2.4), random.uniform(0.003, 0.03), (release,)), duration_s
    )
    time_s = np.arange(60 * duration_s) / 60
    swinging = (motion.angle_rad(time_s + 0.004) - motion.angle_rad(time_s - 0.004)) / 0.008
    twisted = math.radians(twist[0]) * np.sin(math.tau * time_s / twist[1])
    rates = np.array([swinging * np.cos(twisted), -swinging * np.sin(twisted), np.gradient(twisted, time_s)])
    if handled:
        fumbling = np.array([np.convolve(random.normal(size=len(time_s)), np.hanning(30), "same") for _ in range(3)])
        rates += 0.4 * fumbling * ((time_s < 2.4) | (time_s > duration_s - 3))
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    read_deg_s = np.degrees(turn @ rates) + random.uniform(-2, 2, (3, 1)) + random.normal(0, 0.05, rates.shape)
    stamps_s = time_s + random.uniform(-1, 1, len(time_s)) * jitter_s * math.sqrt(3)
    return Readings(stamps_s, np.round(read_deg_s, 1), turn[:, 2], turn[:, 0], motion)
