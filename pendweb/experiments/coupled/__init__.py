"""Two pendulums joined by a spring."""
