"""The real `odeint`, run natively: for the terminal, and once for the page when the site is built."""

import warnings

from pendweb.lab.simulate.compare.odeint import CLASSIC, Exercise, OdeintRun, run_odeint, write_stored


def native_odeint(exercise: Exercise, epsilon: float | None = None) -> OdeintRun:
    from scipy.integrate import ODEintWarning, odeint

    with warnings.catch_warnings(action="ignore", category=ODEintWarning):  # a failure is refused in plain words
        return run_odeint(odeint, exercise, epsilon)


def stored_exercise() -> str:
    from scipy import __version__

    return write_stored(native_odeint(CLASSIC), __version__)
