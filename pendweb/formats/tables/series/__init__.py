"""Stopwatch tables: which columns hold what, how many swings each time covers, and the timings."""
