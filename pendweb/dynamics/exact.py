"""The frictionless pendulum, solved exactly. Every argument may be an array, and they broadcast."""

from typing import overload

import numpy as np

from pendweb.dynamics.elliptic import arithmetic_geometric_mean, jacobi_sn_cn
from pendweb.records import Floats


@overload
def period_ratio(amplitude_rad: float) -> float: ...
@overload
def period_ratio(amplitude_rad: Floats) -> Floats: ...
def period_ratio(amplitude_rad: float | Floats) -> float | Floats:
    """How much longer a swing takes than a vanishingly small one: 1 / AGM(1, cos(θ₀/2))."""
    return 1 / arithmetic_geometric_mean(np.cos(amplitude_rad / 2))


def exact_swing(
    time_s: float | Floats, amplitude_rad: float | Floats, natural_frequency_rad_s: float | Floats = 1.0
) -> tuple[Floats, Floats]:
    """Angle and angular velocity after a release from rest, for |θ₀| < π.

    With k = sin(θ₀/2), the textbook sin(θ/2) = k·sn(K − ω₀t) is the same as tan(θ/2) = tan(θ₀/2)·cn(ω₀t),
    which needs no K and stays accurate near the top.
    """
    modulus, complementary = np.sin(amplitude_rad / 2), np.cos(amplitude_rad / 2)
    sn, cn = jacobi_sn_cn(natural_frequency_rad_s * time_s, complementary)
    dn = np.hypot(complementary, modulus * cn)
    return 2 * np.arctan2(modulus * cn, complementary), -2 * natural_frequency_rad_s * modulus * complementary * sn / dn


def harmonic_swing(
    time_s: float | Floats, amplitude_rad: float | Floats, natural_frequency_rad_s: float | Floats = 1.0
) -> tuple[Floats, Floats]:
    """The same for the linear model, θ'' = −ω₀²θ."""
    phase = np.asarray(natural_frequency_rad_s * time_s, dtype=np.float64)
    return amplitude_rad * np.cos(phase), -amplitude_rad * natural_frequency_rad_s * np.sin(phase)
