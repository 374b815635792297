import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.analysis.setup import Setup
from pendweb.cli.main import main
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.run import Run
from pendweb.records import Signal, Track
from pendweb.slices import finish
from pendweb.synthetic import FrameTiming
from pendweb.synthetic.spring import CONSTANT_N_M, spring_film
from tests.lab.measure.rig import Rig, track_table
from tests.real_files import CLIPS, listed

PERIOD_S, MASS_KG = 0.8, 0.25
K_N_M = MASS_KG * (math.tau / PERIOD_S) ** 2
TIME_S = np.arange(600) / 30
OF_A_PENDULUM = re.compile(r"\bangle|°|θ|\blength|pendulum|gravity", re.IGNORECASE)


def bouncing(amplitude_px=None, heading_deg=90, period_s=PERIOD_S, sway=0):
    amplitude_px = 80 * np.exp(-0.05 * TIME_S) if amplitude_px is None else amplitude_px
    wave = np.cos(math.tau * TIME_S / period_s) + 1j * sway * np.sin(3.1 * TIME_S)
    places = 320 + 240j + amplitude_px * wave * np.exp(1j * math.radians(heading_deg))
    x_px, y_px = np.array([places.real, places.imag]) + np.random.default_rng(0).normal(0, 0.05, (2, len(TIME_S)))
    return Track(TIME_S, x_px, y_px, (640, 480), 10)


def result_of(recording, **setup):
    return finish(experiment_of("spring").analyse(Run("spring", recording, setup=Setup(**setup))))


@pytest.mark.parametrize("heading_deg", [0, 40, 90, 135])
def test_a_spring_in_any_direction_gives_its_period_damping_and_k_and_nothing_of_a_pendulum(heading_deg):
    found = result_of(bouncing(heading_deg=heading_deg), bob_mass_kg=MASS_KG, length_m=0.3).measurement()
    assert found.period_s.value == approx(PERIOD_S, rel=2e-5)
    assert found.damping_per_s.value == approx(0.05, rel=0.01)
    assert found.spring_constant_n_m.value == approx(K_N_M + MASS_KG * 0.05**2, rel=3e-5)
    assert np.abs(found.samples.signal).max() == approx(80, abs=1)
    assert (found.friction, found.warnings) == ("viscous", ())
    assert {found.amplitude_deg, found.small_angle_period_s, found.implied_length_m, found.length_m, found.g_m_s2} == {
        None
    }


def test_dry_friction_is_named_and_leaves_k_alone():
    """Each half swing is half a cosine, about a centre that the friction shifts back toward its start."""
    half, shift_px, still = np.floor(2 * TIME_S / PERIOD_S), 0.6, bouncing(0 * TIME_S)
    y_px = (80 - (2 * half + 1) * shift_px) * np.cos(math.tau * TIME_S / PERIOD_S) + shift_px * (-1) ** half
    found = result_of(replace(still, y_px=still.y_px + y_px), bob_mass_kg=MASS_KG).measurement()
    assert (found.friction, found.spring_constant_n_m.value) == ("dry", approx(K_N_M, rel=3e-5))


def test_a_third_of_the_springs_mass_counts_and_a_heavy_spring_is_warned_of():
    light = result_of(bouncing(), bob_mass_kg=0.24, spring_mass_kg=0.03, mass_uncertainty_kg=0.0005)
    assert light.k_n_m.value == approx(K_N_M, rel=1e-4)
    assert light.k_n_m.relative_uncertainty == approx(0.0005 / MASS_KG, rel=0.01)
    assert [caution.code for caution in result_of(bouncing(), bob_mass_kg=0.1, spring_mass_kg=0.45).cautions] == [
        "spring-heavy"
    ]


def test_a_mass_that_sways_is_warned_of():
    assert "spring-sways" in [caution.code for caution in result_of(bouncing(sway=0.25)).cautions]


@pytest.mark.parametrize(("heading", "at_rest"), [("y (m)", 0.3), ("Force (N)", 2.5), ("Acceleration y (m/s^2)", 9.8)])
def test_a_height_a_force_or_an_acceleration_keeps_a_springs_own_pace(heading, at_rest):
    columns = {"t": TIME_S, heading: at_rest + (bouncing().y_px - 240) / 1000}
    found = pendweb.measure(columns, kind="spring")
    assert (found.period_s.value, found.warnings) == (approx(PERIOD_S, rel=1e-4), ())


def test_the_times_of_turning_points_give_k_too():
    swings = np.arange(20) / 2
    found = result_of(Signal(PERIOD_S * swings, swings, "passages", least_timing_s=0.01), bob_mass_kg=MASS_KG)
    assert (found.measurement().spring_constant_n_m.value, found.measurement().implied_length_m) == (
        approx(K_N_M),
        None,
    )


def test_the_report_speaks_of_no_angle_and_no_length(tmp_path):
    track = bouncing()
    pendweb.measure(
        {"t": TIME_S, "x": track.x_px, "y": track.y_px}, kind="spring", mass_kg=MASS_KG, report=tmp_path / "a.html"
    )
    words = re.sub(r"<style.*?</style>|<.*?>", " ", (tmp_path / "a.html").read_text(encoding="utf-8"), flags=re.DOTALL)
    assert "Spring report" in words
    assert "From the period to k" in words
    assert "energy is left" in words
    assert OF_A_PENDULUM.findall(words) == []


def test_the_terminal_hints_at_a_spring_and_gives_k_only_for_one_of_known_mass(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes(track_table(bouncing(heading_deg=40))[1])

    def printed(*options):
        assert main(["measure", str(path), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    as_pendulum = printed("--mass", "0.25")
    assert (as_pendulum["spring_constant_n_m"], as_pendulum["implied_length_m"]) == (None, None)
    assert "(--kind spring)" in as_pendulum["warnings"][0]["message"]
    assert printed("--kind", "spring")["spring_constant_n_m"] is None
    assert printed("--kind", "spring", "--mass", "0.25")["spring_constant_n_m"]["value"] == approx(K_N_M, rel=1e-4)
    assert '(kind="spring")' in pendweb.measure(path).warnings[0].message


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({"kind": "spring", "length_m": 0.3}, "spring-has-no-length"), ({"kind": "coil"}, "bad-setting")],
)
def test_impossible_arguments_are_refused(arguments, code):
    with pytest.raises(pendweb.PendwebError) as raised:
        pendweb.measure({"t": TIME_S, "x": np.cos(8 * TIME_S)}, **arguments)
    assert raised.value.code == code


def test_one_tap_makes_a_straight_path_a_springs_run_and_undo_takes_it_back():
    rig = Rig().type("length", "30").open(track_table(bouncing(heading_deg=40)))
    assert rig["use-likelier-kind"].text == "Measure it as: Mass on a spring"
    rig.press("use-likelier-kind").type("mass", "250")
    assert rig["spring-constant"].value == approx(K_N_M, rel=1e-4)
    assert not any(name in rig for name in ("g", "length", "warnings", "use-likelier-kind", "simulate-this"))
    (entry,) = rig.entries()
    assert (entry.run.kind, entry.run.setup) == ("spring", Setup(bob_mass_kg=MASS_KG))
    assert entry.findings.summary.period_s.value == approx(PERIOD_S, rel=1e-4)
    assert rig.saved("download").file_name.endswith("-displacements.csv")
    assert rig.press("undo").press("undo")["length"].text == "30"
    assert rig.warns("straight-path")


def test_runs_with_several_masses_make_a_series_that_gives_k_and_no_g():
    rig = Rig().type("kind", "spring")
    for grams in (100, 200, 400):
        period_s = math.tau * math.sqrt((grams + 5) / 1000 / 12)
        rig.open(track_table(bouncing(period_s=period_s), f"{grams}.csv")).type("mass", str(grams))
    report = rig.notebook.saved("series-report").data.decode()
    assert re.search(r"(12\.0|11\.9)\d* ±\s\S+ N/m", report)
    assert "m/s²" not in report


def test_a_pendulum_that_is_measured_as_a_spring_is_offered_back():
    angle_rad = 0.3 * np.cos(math.tau * TIME_S / 1.4)
    result = result_of(Track(TIME_S, 300 * np.sin(angle_rad), 300 * np.cos(angle_rad)))
    assert ([caution.code for caution in result.cautions], result.likelier_kind) == (["curved-path"], "simple")


def test_the_sample_shows_k_live_and_ends_with_the_true_one_unless_answers_are_hidden(monkeypatch):
    spring, film = experiment_of("spring"), replace(spring_film(), timing=FrameTiming(duration_s=5, rate_hz=20))
    sample, recorder = spring.sample(), spring.recorder("file")
    for index, frame in enumerate(film.frames()):
        recorder.feed(frame)
        if index == 94:
            recorder.refresh(sample.run)
    assert recorder.overview(sample.run).headline[1].value == approx(CONSTANT_N_M, rel=5e-3)
    grown, true_px = recorder.growing_plot(sample.run).curves[0], film.true_track().y_px
    assert grown.y[-1] - grown.y[-8] == approx(true_px[-8] - true_px[-1], abs=1)
    result = finish(spring.analyse(sample.run.with_recording(finish(recorder.finish()))))
    assert (result.k_n_m.value, result.cautions) == (approx(CONSTANT_N_M, rel=1e-3), ())
    assert sample.truth(result)[1][:2] == ("Spring constant, k", "8.000 N/m")
    monkeypatch.setattr("pendweb.words.answers._are_hidden", True)
    assert "N/m" not in str(sample.truth(result))


@pytest.mark.parametrize("clip", listed(CLIPS, "spring"))
def test_a_real_spring_gives_its_listed_period(clip):
    found = pendweb.measure(CLIPS / clip["file"], kind="spring")
    assert found.period_s.value == approx(float(clip["period_s"]), rel=float(clip["tolerance"]))
    assert "curved-path" not in [warning.code for warning in found.warnings]
