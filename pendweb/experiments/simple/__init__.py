"""One bob on a string, or a rod."""
