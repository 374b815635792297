"""Periods at several lengths, amplitudes or masses, as the page, the report and the terminal show them."""
