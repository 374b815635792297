"""Frames to two angles: the links of a double pendulum, or the bobs of coupled ones."""

from pendweb.vision.pairs.coupled import CoupledTracker
from pendweb.vision.pairs.double import DoubleTracker
from pendweb.vision.pairs.tracker import PairTracker

__all__ = ["CoupledTracker", "DoubleTracker", "PairTracker"]
