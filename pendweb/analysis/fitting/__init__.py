"""Formulas that a student types, their units, and their fits to points with errors in both variables."""
