"""A pendulum laboratory for the browser and the terminal.

The names in `__all__` are the public interface. Everything else in the package is internal and may change.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pendweb.api.simulate import simulate
    from pendweb.cli.measuring import measure
    from pendweb.dynamics.simple import Friction
    from pendweb.experiments.simulation.single_run import Simulation
    from pendweb.lab.results import Measurement
    from pendweb.records import Quantity
    from pendweb.words import Notice, PendwebError

__all__ = ["Friction", "Measurement", "Notice", "PendwebError", "Quantity", "Simulation", "measure", "simulate"]

# Each is imported on first use, so that importing one part never loads PyAV or OpenCV.
_HOMES = {
    "Friction": "dynamics.simple",
    "Measurement": "lab.results",
    "Notice": "words",
    "PendwebError": "words",
    "Quantity": "records",
    "Simulation": "experiments.simulation.single_run",
    "measure": "cli.measuring",
    "simulate": "api.simulate",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pendweb' has no attribute {name!r}")
    return getattr(importlib.import_module(f"pendweb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
