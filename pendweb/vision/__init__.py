"""Frames to track: steady the picture, find what swings, learn its looks, and follow it.

Inside this package a place is the complex number x + iy, in pixels of the steadied picture at its working size.
"""

from pendweb.vision.coach import Coach
from pendweb.vision.size import working_size
from pendweb.vision.tracker import Sighting, Spot, Tracker

__all__ = ["Coach", "Sighting", "Spot", "Tracker", "working_size"]
