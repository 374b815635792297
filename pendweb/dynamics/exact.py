"""The frictionless pendulum, solved exactly. For a release from rest, any argument may be an array."""

import math
from typing import overload

import numpy as np

from pendweb.dynamics.elliptic import arithmetic_geometric_mean, jacobi_sn_cn, sn_cn_at_phase
from pendweb.records import Floats

# A bob with just the energy to reach the top never arrives. It is given a period that a float can hold.
LEAST_COMPLEMENT = 1e-9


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
    """Angle and angular velocity after a release from rest, for |θ₀| < π."""
    phase_rad = natural_frequency_rad_s * time_s / period_ratio(amplitude_rad)
    return swing_at_phase(phase_rad, amplitude_rad, natural_frequency_rad_s)


def swing_at_phase(
    phase_rad: float | Floats, amplitude_rad: float | Floats, natural_frequency_rad_s: float | Floats = 1.0
) -> tuple[Floats, Floats]:
    """The same by the phase, which grows by 2π in each swing.

    With k = sin(θ₀/2), the textbook sin(θ/2) = k·sn(K − ω₀t) is the same as tan(θ/2) = tan(θ₀/2)·cn(ω₀t),
    which needs no K and stays accurate near the top.
    """
    modulus, complementary = np.sin(amplitude_rad / 2), np.cos(amplitude_rad / 2)
    sn, cn = sn_cn_at_phase(phase_rad, complementary)
    dn = np.sqrt(complementary**2 + (modulus * cn) ** 2)
    return 2 * np.arctan2(modulus * cn, complementary), -2 * natural_frequency_rad_s * modulus * complementary * sn / dn


def pushed_swing(
    time_s: float | Floats, angle_rad: float, natural_frequency_rad_s: float, velocity_rad_s: float
) -> tuple[Floats, Floats]:
    """The same after a release with a velocity, which may carry the bob over the top. Each turn adds 2π.

    sin(θ/2), cos(θ/2) and θ'/2ω₀ are k·sn, dn and k·cn of ω₀t + u₀. Their values at the release are known, so
    Jacobi's addition theorems give them at any time without u₀.
    """
    sin, cos, speed = math.sin(angle_rad / 2), math.cos(angle_rad / 2), velocity_rad_s / natural_frequency_rad_s / 2
    pace, complement, turns = _modulus(angle_rad, 2 * speed)
    phase = np.asarray(pace * natural_frequency_rad_s * time_s, dtype=np.float64)
    sn, cn = jacobi_sn_cn(phase, complement)
    dn = np.hypot(complement * sn, cn)
    if turns:  # k is above 1, and these are the functions of 1/k
        sn, cn, dn = sn / pace, dn, cn
    half_rad = np.arctan2(sn * speed * cos + cn * dn * sin, dn * cos - sn * cn * sin * speed)
    if turns:
        steady_rad = angle_rad / 2 + math.copysign(1, speed) * arithmetic_geometric_mean(complement) * phase
        half_rad = half_rad + math.tau * np.round((steady_rad - half_rad) / math.tau)
    return 2 * half_rad, 2 * natural_frequency_rad_s * (cn * speed - sn * dn * sin * cos) / (1 - (sin * sn) ** 2)


def pushed_period_ratio(angle_rad: float, speed: float) -> float:
    """`period_ratio` of the swing through this angle at θ' = speed·ω₀, or that of one full turn."""
    pace, complement, turns = _modulus(angle_rad, speed)
    return float(1 / arithmetic_geometric_mean(complement)) / (2 * pace if turns else 1)


def _modulus(angle_rad: float, speed: float) -> tuple[float, float, bool]:
    """With k² = sin²(θ/2) + (speed/2)²: the larger of k and 1, k′ of the smaller of k and 1/k, and whether k > 1."""
    shortfall = math.cos(angle_rad / 2) ** 2 - (speed / 2) ** 2
    pace = math.sqrt(1 - min(shortfall, 0))
    return pace, max(math.sqrt(abs(shortfall)) / pace, LEAST_COMPLEMENT), shortfall < 0


def harmonic_swing(
    time_s: float | Floats,
    angle_rad: float | Floats,
    natural_frequency_rad_s: float | Floats = 1.0,
    velocity_rad_s: float = 0.0,
) -> tuple[Floats, Floats]:
    """The same for the linear model, θ'' = −ω₀²θ."""
    phase = np.asarray(natural_frequency_rad_s * time_s, dtype=np.float64)
    cos, sin = np.cos(phase), np.sin(phase)
    return (
        angle_rad * cos + velocity_rad_s / natural_frequency_rad_s * sin,
        velocity_rad_s * cos - angle_rad * natural_frequency_rad_s * sin,
    )
