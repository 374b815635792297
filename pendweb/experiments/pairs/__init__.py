"""What double and coupled pendulums share: two angles, from a film or a table."""
