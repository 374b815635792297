"""Double and coupled pendulums as experiments of the Measure panel."""

from pendweb.lab.pairs.measure.coupled import CoupledExperiment
from pendweb.lab.pairs.measure.double import DoubleExperiment

__all__ = ["CoupledExperiment", "DoubleExperiment"]
