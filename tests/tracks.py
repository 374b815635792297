"""Tracks of synthetic films as a good tracker would give them, without the cost of painting frames."""

import math
from dataclasses import replace

import numpy as np

from pendweb.synthetic import Film, FrameTiming, Pendulum, Release

G_M_S2 = 9.80665


def film_of(length_m=0.5, degrees=12, damping_per_s=0.02, duration_s=30, g_m_s2=G_M_S2, releases=None, **timing):
    period_s = 2 * math.pi * math.sqrt(length_m / g_m_s2)
    pendulum = Pendulum(period_s, damping_per_s, releases or (Release(0, math.radians(degrees)),))
    return Film(pendulum, timing=FrameTiming(duration_s, **timing))


def tracked(film, noise_px=0.05):
    track = film.true_track()
    x_noise, y_noise = np.random.default_rng(film.seed).normal(0, noise_px, (2, len(track.time_s)))
    return replace(track, x_px=track.x_px + x_noise, y_px=track.y_px + y_noise)
