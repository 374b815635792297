from dataclasses import asdict

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.passages import counted_passages, fit_passages
from pendweb.analysis.setup import Setup
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.result import report_bytes
from pendweb.experiments.run import Run
from pendweb.formats.notebook.samples import Contents, as_text, packed, unpacked
from pendweb.records import Refusal
from pendweb.slices import finish


def test_a_gate_off_the_middle_gives_the_period():
    times_s = [1.6 * swing + lag_s for swing in range(6) for lag_s in (0, 0.6)]
    assert fit_passages(counted_passages(times_s, least_timing_s=1e-3)).period_s.value == approx(1.6)


def test_swings_between_the_first_and_the_last_marks_are_counted():
    passages = counted_passages([0.01, 0.79, 1.6, 2.41, 15.2, 16.01], least_timing_s=0.01)
    assert passages.values.tolist() == [0, 0.5, 1, 1.5, 9.5, 10]


def test_the_uncertainty_is_the_real_scatter():
    random = np.random.default_rng(3)
    fits = [fit_passages(counted_passages(np.arange(21) * 0.8 + random.normal(0, 0.02, 21))) for _ in range(200)]
    assert np.std([(fit.period_s.value - 1.6) / fit.period_s.uncertainty for fit in fits]) == approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("times_s", "code"),
    [
        ([0, 0.8], "too-few-passages"),
        ([0, 0.8, 1.6, 1.65, 2.4, 3.2, 4], "passages-uneven"),
        ([0, 0.8, 1.6, 80], "passages-too-far-apart"),
    ],
)
def test_times_that_cannot_be_counted_are_refused(times_s, code):
    with pytest.raises(Refusal, match=code):
        counted_passages(times_s, least_timing_s=0.02)


def test_stored_passages_in_slow_motion_give_g_and_a_report():
    layout, pieces = packed(Contents(counted_passages(np.arange(11) * 4.0, least_timing_s=0.04)))
    recording = unpacked(layout, list(map(as_text, pieces))).recording
    result = finish(experiment_of("simple").analyse(Run(recording=recording, setup=Setup(length_m=1, slowed=4))))
    assert result.passages.timing_s == approx(0.01)
    assert asdict(result.measurement())["g_m_s2"]["value"] == approx(np.pi**2)
    assert [caution.code for caution in result.cautions] == ["g-without-amplitude"]
    assert b"count of swings" in report_bytes(result.report())
