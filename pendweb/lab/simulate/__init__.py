"""The simulator: a live pendulum, methods compared, and double and coupled pendulums."""
