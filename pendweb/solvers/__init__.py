"""Butcher tableaus, one stepper and step control. Knows no pendulum."""
