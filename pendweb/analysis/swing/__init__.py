"""From a track or a signal to the period, amplitude and damping of one free swing."""
