"""Numerical methods on a simple pendulum, judged against the truth: one run, a comparison, an overlay."""
