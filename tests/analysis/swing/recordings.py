"""Tracks whose truth comes from SciPy's integration of the equation of motion."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import integrate, signal, special
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

from pendweb.records import Signal, StringSighting, Track

FRAME_PX = (640, 480)


@dataclass(frozen=True)
class TrueSwing:
    """θ'' = −ω₀² sin θ − dry·sign θ' − 2γθ' − drag·θ'|θ'|, released from rest at time zero."""

    small_angle_period_s: float = 1.4
    amplitude_deg: float = 15
    duration_s: float = 20
    damping_per_s: float = 0.01
    dry_rad_s2: float = 0
    drag_per_rad: float = 0

    @cached_property
    def _solution(self):
        stiffness = (math.tau / self.small_angle_period_s) ** 2

        def rate(_, state):
            angle, speed = state
            friction = self.dry_rad_s2 * math.tanh(speed * 1e3) + speed * (
                2 * self.damping_per_s + self.drag_per_rad * abs(speed)
            )
            return speed, -stiffness * math.sin(angle) - friction

        time_s = np.linspace(0, self.duration_s, round(400 * self.duration_s / self.small_angle_period_s))
        start = math.radians(self.amplitude_deg), 0
        return time_s, *integrate.odeint(rate, start, time_s, tfirst=True, rtol=1e-10, atol=1e-12).T

    def angle_rad(self, time_s):
        """Before its release the bob is held still."""
        return CubicHermiteSpline(*self._solution)(np.clip(time_s, 0, self.duration_s))

    def amplitude_rad(self, time_s):
        """How far the energy at that time would carry the bob."""
        times_s, angle, speed = self._solution
        height = np.hypot(np.sin(angle / 2), speed * self.small_angle_period_s / (2 * math.tau))
        return 2 * math.asin(np.interp(time_s, times_s, height))

    def mean_period_s(self, start_s, end_s):
        """From the phase of the frictionless swing that has the same angle and speed."""
        time_s, angle, speed = self._solution
        across, up = np.sin(angle / 2), -speed * self.small_angle_period_s / (2 * math.tau)
        parameter = across**2 + up**2
        turned = np.unwrap(np.arctan2(up, across)) - math.pi / 2
        phase = special.ellipkinc(turned, parameter) / special.ellipk(parameter) * math.pi / 2
        passages = np.arange(0, phase[-1], math.pi)  # where friction bends the phase least
        smooth = np.polynomial.Chebyshev.fit(np.interp(passages, phase, time_s), passages, min(7, len(passages) - 2))
        return math.tau * (end_s - start_s) / (smooth(end_s) - smooth(start_s))

    def times_s(self, rate_hz=30):
        return np.arange(0, self.duration_s, 1 / rate_hz)

    def track(self, rate_hz=30, **view):
        return filmed(self.times_s(rate_hz), self.angle_rad(self.times_s(rate_hz)), **view)

    def signal(self, noise_rad=1e-3, rate_hz=30, seed=0, memory=0.0):
        time_s = self.times_s(rate_hz)
        return Signal(time_s, self.angle_rad(time_s) + noise(len(time_s), noise_rad, seed, memory)[0], "angle")


def noise(count, deviation, seed=0, memory=0.0):
    """Two rows in which each value keeps a share of the one before."""
    white = np.random.default_rng(seed).normal(0, deviation * math.sqrt(1 - memory**2), (2, count + 100))
    return signal.lfilter([1], [1, -memory], white)[:, 100:]


def filmed(time_s, angle_rad, **view):
    return _seen(time_s, np.column_stack([np.sin(angle_rad), np.cos(angle_rad), 0 * angle_rad]), **view)


def _seen(
    time_s,
    places,
    *,
    length_px=320,
    noise_px=0.1,
    memory=0.0,
    seed=0,
    yaw_deg=0,
    pitch_deg=0,
    roll_deg=0,
    focal_length_px=560,
    distortion=0.0,
):
    """As a pinhole camera sees it that aims at the middle of the string."""
    bob = length_px * (places - [0, 0.5, 0])
    x, y, depth = Rotation.from_euler("yxz", [yaw_deg, pitch_deg, roll_deg], degrees=True).apply(bob).T
    place = np.stack([x, y]) * focal_length_px / (focal_length_px + depth)
    place *= 1 + distortion * np.sum(place**2, axis=0) / 400**2
    x_px, y_px = place + np.array(FRAME_PX)[:, None] / 2 + noise(len(time_s), noise_px, seed, memory)
    return Track(time_s, x_px, y_px, FRAME_PX)


def stepped(new_speed):
    """The usual swing for 25 s, in steps of a millisecond before each of which its speed may be changed."""
    angle, speed, angles_rad = math.radians(15), 0.0, []
    for step in range(25_000):
        angles_rad.append(angle)
        speed = new_speed(step / 1000, speed)
        speed -= ((math.tau / 1.4) ** 2 * math.sin(angle) + 0.02 * speed) / 1000
        angle += speed / 1000
    return filmed(np.arange(0, 25_000, 40) / 1000, np.array(angles_rad[::40]))


def elliptical(opening, **view):
    """The usual swing, released with a sideways push: a point on a sphere, in right, down and away."""
    stiffness, amplitude = (math.tau / 1.4) ** 2, math.radians(15)

    def rate(_, state):
        place, velocity = state[:3], state[3:]
        tension = stiffness * place[1] + velocity @ velocity
        return *velocity, *([0, stiffness, 0] - tension * place - 0.02 * velocity)

    time_s = TrueSwing().times_s()
    start = math.sin(amplitude), math.cos(amplitude), 0, 0, 0, opening * amplitude * math.sqrt(stiffness)
    return _seen(time_s, integrate.odeint(rate, start, time_s, tfirst=True, rtol=1e-10, atol=1e-12)[:, :3], **view)


def hidden(track, where):
    return replace(track, x_px=np.where(where, np.nan, track.x_px), y_px=np.where(where, np.nan, track.y_px))


def codes(swing):
    return {caution.code for caution in swing.cautions}


def exported(truth, rate_hz, filmed_hz=30, **view):
    """Each tick of an even clock shows the nearest of the frames that were filmed."""
    track = truth.track(filmed_hz, **view)
    time_s = np.arange(0, track.time_s[-1], 1 / rate_hz)
    shown = np.round(time_s * filmed_hz).astype(int)
    return replace(track, time_s=time_s, x_px=track.x_px[shown], y_px=track.y_px[shown])


def with_string(track, pivot_px, uncertainty_rad=1e-3):
    """As if the string had been seen at the first dozen turning points."""
    turns = np.flatnonzero(np.diff(np.sign(np.diff(track.x_px))))[:12] + 1
    errors_rad = np.random.default_rng(0).normal(0, uncertainty_rad, len(turns))
    sightings = (
        StringSighting(x, y, math.atan2(pivot_px[1] - y, pivot_px[0] - x) + error_rad, uncertainty_rad)
        for x, y, error_rad in zip(track.x_px[turns], track.y_px[turns], errors_rad, strict=True)
    )
    return replace(track, bob_radius_px=10, string_sightings=tuple(sightings))
