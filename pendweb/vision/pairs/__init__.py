"""Frames to two angles: the links of a double pendulum, or the bobs of coupled ones."""
