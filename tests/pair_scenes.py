"""Double and coupled pendulums whose truth is known: as angles, as tables and as small films."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.monte_carlo import Uncertainties
from pendweb.analysis.pairs.comparison import Rig
from pendweb.dynamics.double import Bearing, DoublePendulum, Link
from pendweb.records import AnglePair
from pendweb.slices import finish
from pendweb.synthetic import Camera, FrameTiming
from pendweb.synthetic.pairs import GRAVITY_M_S2, CoupledMotion, DoubleMotion, PairFilm

SIZE_PX = (320, 240)
BARS = DoubleMotion()
BEATING = CoupledMotion()


def measured(motion=BARS, duration_s=8, rate_hz=60, noise_deg=0.1, seed=0):
    time_s = np.arange(0, duration_s, 1 / rate_hz)
    noise_rad = np.random.default_rng(seed).normal(0, math.radians(noise_deg), (2, len(time_s)))
    return AnglePair(time_s, *(motion.angles_rad(time_s) + noise_rad))


def table_of(columns):
    """CSV bytes. A heading of None leaves the table without a header."""
    header = [] if None in dict(columns) else [",".join(heading for heading, _ in columns)]
    rows = np.column_stack([values for _, values in columns])
    return "\n".join(header + [",".join(f"{value:.6f}" for value in row) for row in rows]).encode()


def angles_table(pair):
    degrees = np.degrees([pair.angle1_rad, pair.angle2_rad])
    return table_of([("t_s", pair.time_s), ("angle1_deg", degrees[0]), ("angle2_deg", degrees[1])])


def true_mode_periods_s(motion=BARS):
    """Of two uniform bars, from the eigenvalues of their mass and stiffness matrices."""
    (length1, length2), (mass1, mass2) = motion.lengths_m, motion.masses_kg
    shared = mass2 * length1 * length2 / 2
    masses = [[(mass1 / 3 + mass2) * length1**2, shared], [shared, mass2 * length2**2 / 3]]
    stiffness = GRAVITY_M_S2 * np.diag([(mass1 / 2 + mass2) * length1, mass2 * length2 / 2])
    return sorted(math.tau / np.sqrt(np.linalg.eigvals(np.linalg.solve(masses, stiffness))), reverse=True)


def rig_of(motion=BARS, with_friction=True):
    links = map(Link.uniform_bar, motion.masses_kg, motion.lengths_m)
    bearings = (Bearing(viscous * with_friction) for viscous in motion.friction_n_m_s)
    pendulum = DoublePendulum(*links, *bearings, gravity_m_s2=GRAVITY_M_S2)
    return Rig(pendulum, Uncertainties(1e-3, 1e-3, 1e-3, 1e-3, math.radians(0.5), math.radians(0.5)))


def double_film(motion=BARS, timing=None, camera=None, **scene):
    timing, camera = FrameTiming(**{"duration_s": 5, **(timing or {})}), Camera(SIZE_PX, **(camera or {}))
    return replace(PairFilm(motion, "marked-bars", 160 + 114j, 107, 0, 4.5, camera=camera, timing=timing), **scene)


def coupled_film(motion=BEATING, timing=None, camera=None, **scene):
    timing, camera = (
        FrameTiming(**{"duration_s": 12, "rate_hz": 20, **(timing or {})}),
        Camera(SIZE_PX, **(camera or {})),
    )
    return replace(PairFilm(motion, "balls", 160 + 20j, 170, 115, 5.5, camera=camera, timing=timing), **scene)


def tracked_by(tracker, frames):
    """As from a file, which can be played again for the frames that the tracker missed."""
    frames = list(frames)
    for frame in frames:
        tracker.feed(frame)
    for frame in frames if tracker.missed_until_s is not None else ():
        tracker.feed(frame)
    return finish(tracker.finish())


def errors_deg(found, truth):
    """For each link and frame, NaN where it was not found."""
    difference = np.degrees([found.angle1_rad - truth.angle1_rad, found.angle2_rad - truth.angle2_rad])
    return np.abs((difference + 180) % 360 - 180)
