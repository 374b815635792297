"""Double and coupled pendulums as experiments of the Measure panel."""

from pendweb.lab.pairs.coupled import CoupledExperiment
from pendweb.lab.pairs.double import DoubleExperiment

__all__ = ["CoupledExperiment", "DoubleExperiment"]
