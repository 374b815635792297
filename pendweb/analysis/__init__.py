"""From a track to results: geometry, period, spectrum, fits and gravity."""
