"""A pendulum laboratory for the browser and the terminal."""
