"""The play view: pendulums to drag, tune and time, on any planet."""
