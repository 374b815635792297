"""Films whose motion is known exactly, for tests, benchmarks and the sample."""
