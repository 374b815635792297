"""Periods at several lengths, amplitudes or masses, from runs and from a stopwatch."""
