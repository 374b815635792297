import numpy as np
import pytest
from scipy import optimize

from pendweb.analysis.least_squares import fit_in_steps, last
from pendweb.analysis.swing import measure_swing, waveform
from tests.benchmarks.coverage import random_swing


@pytest.mark.parametrize("law", ["dry", "viscous", "drag", "mix"])
def test_the_fit_that_times_a_swing_equals_scipys_to_a_hundredth_of_a_deviation(law, monkeypatch):
    problems = []

    def watched(residuals, start, **options):
        if options["settled_deviations"] == waveform.CLOSELY:
            problems.append((residuals, start, options))
        return fit_in_steps(residuals, start, **options)

    monkeypatch.setattr(waveform, "fit_in_steps", watched)
    measure_swing(random_swing(1, law)[1])
    ((residuals, start, options),) = problems
    ours = last(fit_in_steps(residuals, start, **options))
    deviations = np.sqrt(np.diag(ours.covariance()))
    bounds = options["lower"], options["upper"]
    scipys = optimize.least_squares(residuals, start, "3-point", bounds, x_scale=deviations, ftol=1e-14, xtol=1e-14)
    assert np.max(np.abs(ours.parameters - scipys.x) / deviations) < 0.01
