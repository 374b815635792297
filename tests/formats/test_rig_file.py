import math
import re
from pathlib import Path

import pytest
from pytest import approx

from pendweb.formats.rig_file import read_rig
from pendweb.records import Refusal
from pendweb.words import explain

LOWER = "\n[lower]\nmass_kg = 0.1\nlength_m = 0.25\n"


def test_the_example_in_the_manual_is_read_whole():
    manual = (Path(__file__).parents[2] / "docs" / "double-and-coupled.md").read_text(encoding="utf-8")
    rig, slowed = read_rig(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1].encode())
    assert (rig.pendulum.upper.centre_m, rig.pendulum.upper.inertia_kg_m2) == approx((0.15, 0.12 * 0.3**2 / 12))
    assert (rig.pendulum.lower.centre_m, rig.pendulum.elbow.viscous_n_m_s, slowed) == (0.14, 2e-4, 4)
    assert (rig.uncertainties.angle1_rad, rig.uncertainties.angle2_rad) == approx((math.radians(1), math.radians(0.5)))


@pytest.mark.parametrize(
    ("upper", "words"),
    [
        ("mass_kg = 0.1", "at least mass_kg and length_m"),
        ("mass_kg = -1\nlength_m = 0.3", "upper.mass_kg must be a number"),
        ("mass_kg = 'heavy'\nlength_m = 0.3", "upper.mass_kg must be a number"),
        ("mass_kg = nan\nlength_m = 0.3", "upper.mass_kg must be a number"),
        ("mass_kg = 0.1\nlenght_m = 0.3", "Did you mean length_m"),
        ("mass_kg = 0.1\nlength_m = 0.3\nshape = 'ring'", "shape of a link"),
        ("mass_kg = 0.1\nlength_m = 0.3\ncentre_m = 15", "centre of mass must lie"),
        ("mass_kg = 0.1\nlength_m = 0.3\ninertia_kg_m2 = -1e-4", "such a moment of inertia"),
        ("mass_kg = 0.1\nlength_m = 0.3\nlength_uncertainty_m = -0.001", "upper.length_uncertainty_m must be"),
        ("mass_kg = 0.1\nlength_m = 0.3\nmass_uncertainty_kg = 1", "can be at most 20 %"),
    ],
)
def test_an_impossible_link_is_explained(upper, words):
    with pytest.raises(Refusal) as refused:
        read_rig(f"[upper]\n{upper}{LOWER}".encode())
    assert words in explain(refused.value)


def test_a_simple_pendulums_set_up_is_explained():
    with pytest.raises(Refusal, match="rig-incomplete"):
        read_rig(b"length_m = 0.458")
