"""The double pendulum by Lagrange's equations, from nothing but where its two centres of mass are."""

import numpy as np

from pendweb.dynamics.double import CREEP_RAD_S, Bearing, DoublePendulum, Link

# Kaheman et al., MultiArm-Pendulum. The lower link's length plays no part in the motion.
PUBLISHED_RIG = DoublePendulum(
    Link(0.0938439748, 0.1727192038, 0.1085652146, 4.375294298e-4),
    Link(0.1375959705, 0.2286, 0.1167790184, 1.268829393e-3),
    pivot=Bearing(viscous_n_m_s=2.371427827e-4),
    elbow=Bearing(viscous_n_m_s=1.000000193e-5),
    gravity_m_s2=9.808580234,
)


def jacobians(pendulum, angles):
    """How each centre's (x, y) changes with (θ₁, θ₂)."""
    across1, across2 = (np.array([np.cos(angle), np.sin(angle)]) for angle in angles)
    upper, lower = pendulum.upper, pendulum.lower
    return (
        np.column_stack([upper.centre_m * across1, [0, 0]]),
        np.column_stack([upper.length_m * across1, lower.centre_m * across2]),
    )


def mass_matrix(pendulum, angles):
    links = (pendulum.upper, pendulum.lower)
    moving = sum(link.mass_kg * j.T @ j for link, j in zip(links, jacobians(pendulum, angles), strict=True))
    return moving + np.diag([link.inertia_kg_m2 for link in links])


def accelerations(pendulum, state):
    """M q'' + M' q' − ∂T/∂q = Q, with M differentiated by a complex step, which is exact to rounding."""
    angles, velocities = np.array(state[:2]), np.array(state[2:])
    slopes = [mass_matrix(pendulum, angles + 1e-30j * step).imag / 1e-30 for step in np.eye(2)]
    inertial = sum(slope * speed for slope, speed in zip(slopes, velocities, strict=True)) @ velocities
    inertial -= [velocities @ slope @ velocities / 2 for slope in slopes]
    applied = np.zeros(2)
    for link, j in zip((pendulum.upper, pendulum.lower), jacobians(pendulum, angles), strict=True):
        drag = -pendulum.drag_kg_m * np.linalg.norm(j @ velocities) * (j @ velocities)
        applied += j.T @ (drag + np.array([0, -link.mass_kg * pendulum.gravity_m_s2]))
    for bearing, turns in ((pendulum.pivot, np.array([1, 0])), (pendulum.elbow, np.array([-1, 1]))):
        speed = turns @ velocities
        applied -= turns * (bearing.viscous_n_m_s * speed + bearing.dry_n_m * speed / np.hypot(speed, CREEP_RAD_S))
    return np.linalg.solve(mass_matrix(pendulum, angles), applied - inertial)
