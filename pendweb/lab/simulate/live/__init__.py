"""One method on a simple pendulum, step by step, beside the truth or a measurement."""
