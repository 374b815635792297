"""Finishing a video by hand: the `player`, the `work` that marks make of a run, and the `editor` over both."""
