"""A double pendulum: its animation beside a twin, and a Monte Carlo forecast."""
