"""The set-up file of a double pendulum: the page's form as TOML, with a table for each link."""

import math
from collections.abc import Mapping
from typing import Any

from pendweb.analysis.monte_carlo import Uncertainties
from pendweb.analysis.pairs.comparison import Rig
from pendweb.analysis.setup import DEFAULT_LENGTH_UNCERTAINTY_M, DEFAULT_MASS_UNCERTAINTY_SHARE, LIMITS, check_range
from pendweb.dynamics.double import LINK_PRESETS, Bearing, DoublePendulum, Link
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.formats.setup_file import read_toml, refuse_unknown_keys
from pendweb.records import Refusal

LINKS = ("upper", "lower")
RIG_LIMITS = {"gravity_m_s2": (0.1, 300), "drag_kg_m": (0, 1), "slowed": LIMITS["slowed"]}
LINK_LIMITS = {
    "mass_kg": (1e-4, 1e3),
    "length_m": (0.01, 20),
    "centre_m": (-1e3, 1e3),  # `Link` knows better than a range what is impossible
    "inertia_kg_m2": (-1e9, 1e9),
    "viscous_n_m_s": (0, 1),
    "dry_n_m": (0, 1),
    "mass_uncertainty_kg": (0, 1e3),
    "length_uncertainty_m": (0, 20),
    "angle_uncertainty_deg": (0, 90),
}
# An angle read from a film.
DEFAULT_ANGLE_UNCERTAINTY_DEG = 0.5


def read_rig(data: bytes) -> tuple[Rig, float | None]:
    """The pendulum, and how many times slower than life its films play, if the file says."""
    table = read_toml(data)
    if not all(isinstance(table.get(name), dict) for name in LINKS):
        raise Refusal("rig-incomplete")
    _check(table, RIG_LIMITS, other_keys=LINKS)
    upper, lower = (table[name] for name in LINKS)
    pendulum = DoublePendulum(
        _link(upper, "upper"),
        _link(lower, "lower"),
        pivot=_bearing(upper),
        elbow=_bearing(lower),
        drag_kg_m=table.get("drag_kg_m", 0),
        gravity_m_s2=table.get("gravity_m_s2", STANDARD_GRAVITY_M_S2),
    )
    pairs = zip(_uncertainties(upper), _uncertainties(lower), strict=True)
    uncertainties = Uncertainties(*(value for pair in pairs for value in pair))
    return Rig(pendulum, uncertainties), table.get("slowed")


def _check(
    table: Mapping[str, Any], limits: Mapping[str, tuple[float, float]], other_keys: tuple[str, ...], prefix: str = ""
) -> None:
    refuse_unknown_keys(table, (*limits, *other_keys))
    for key, (least, most) in limits.items():
        check_range(prefix + key, table.get(key), least, most)


def _link(table: Mapping[str, Any], name: str) -> Link:
    """A preset, with whatever the table knows better."""
    _check(table, LINK_LIMITS, other_keys=("shape",), prefix=f"{name}.")
    if "mass_kg" not in table or "length_m" not in table:
        raise Refusal("rig-incomplete")
    if (preset := LINK_PRESETS.get(str(table.get("shape", "bar")))) is None:
        raise Refusal("rig-shape")
    link = preset(table["mass_kg"], table["length_m"])
    centre_m, inertia_kg_m2 = table.get("centre_m", link.centre_m), table.get("inertia_kg_m2", link.inertia_kg_m2)
    return Link(link.mass_kg, link.length_m, centre_m, inertia_kg_m2)


def _bearing(link: Mapping[str, Any]) -> Bearing:
    return Bearing(link.get("viscous_n_m_s", 0), link.get("dry_n_m", 0))


def _uncertainties(link: Mapping[str, Any]) -> tuple[float, float, float]:
    return (
        link.get("mass_uncertainty_kg", DEFAULT_MASS_UNCERTAINTY_SHARE * link["mass_kg"]),
        link.get("length_uncertainty_m", DEFAULT_LENGTH_UNCERTAINTY_M),
        math.radians(link.get("angle_uncertainty_deg", DEFAULT_ANGLE_UNCERTAINTY_DEG)),
    )
