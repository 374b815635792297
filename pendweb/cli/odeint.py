"""The real `odeint`, run natively: for the terminal, and once for the page when the site is built."""

import json
import warnings
from collections.abc import Sequence

from pendweb.lab.simulate.comparison.odeint import CLASSIC, Exercise, OdeintRun, run_odeint, write_stored


def native_odeint(exercise: Exercise, epsilon: float | None = None) -> OdeintRun:
    from scipy.integrate import ODEintWarning, odeint

    with warnings.catch_warnings(action="ignore", category=ODEintWarning):  # a failure is refused in plain words
        return run_odeint(odeint, exercise, epsilon)


def stored_exercise(scipy_files: Sequence[str] = ()) -> str:
    """The text of the site's odeint.json, which also lists what to load to run SciPy in the page, if it is bundled."""
    from scipy import __version__

    stored = write_stored(native_odeint(CLASSIC), __version__) | {"scipy_files": list(scipy_files)}
    return json.dumps(stored, separators=(",", ":"))
