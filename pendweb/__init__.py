"""A pendulum laboratory for the browser and the terminal.

The names in `__all__` are the public interface. Everything else in the package is internal and may change.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pendweb.api.fit import fit
    from pendweb.api.measure import coupled, double, measure
    from pendweb.api.series import series
    from pendweb.api.sheet import load_runs, plot
    from pendweb.api.simulate import simulate
    from pendweb.dynamics.simple import Friction
    from pendweb.experiments.coupled.result import CoupledMeasurement
    from pendweb.experiments.double.result import DoubleMeasurement
    from pendweb.experiments.series.fit_result import FitMeasurement
    from pendweb.experiments.series.result import SeriesMeasurement
    from pendweb.experiments.simple.measurement import Measurement
    from pendweb.experiments.simulation.single_run import Simulation
    from pendweb.records import Quantity
    from pendweb.words import Notice, PendwebError

__all__ = [
    "CoupledMeasurement",
    "DoubleMeasurement",
    "FitMeasurement",
    "Friction",
    "Measurement",
    "Notice",
    "PendwebError",
    "Quantity",
    "SeriesMeasurement",
    "Simulation",
    "coupled",
    "double",
    "fit",
    "load_runs",
    "measure",
    "plot",
    "series",
    "simulate",
]

# Each is imported on first use, so that importing one part never loads PyAV or OpenCV.
_HOMES = {
    "CoupledMeasurement": "experiments.coupled.result",
    "DoubleMeasurement": "experiments.double.result",
    "FitMeasurement": "experiments.series.fit_result",
    "Friction": "dynamics.simple",
    "Measurement": "experiments.simple.measurement",
    "Notice": "words",
    "PendwebError": "words",
    "Quantity": "records",
    "SeriesMeasurement": "experiments.series.result",
    "Simulation": "experiments.simulation.single_run",
    "coupled": "api.measure",
    "double": "api.measure",
    "fit": "api.fit",
    "load_runs": "api.sheet",
    "measure": "api.measure",
    "plot": "api.sheet",
    "series": "api.series",
    "simulate": "api.simulate",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pendweb' has no attribute {name!r}")
    return getattr(importlib.import_module(f"pendweb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
