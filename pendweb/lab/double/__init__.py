"""A described double pendulum and its forecast, as both the simulator and a measurement show them."""
