"""A mass on a spring: followed and timed as a simple pendulum is, with no angle, and with k in place of g."""
