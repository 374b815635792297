"""The Measure panel: from a camera, a file or the sample to a result."""
