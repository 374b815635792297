"""The student's own Python: a free sheet, and the exercise of writing an integrator."""
