"""Two angles to results: a double pendulum's parameters and horizon, and coupled pendulums' modes."""
