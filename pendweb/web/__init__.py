"""The PyScript page and the worker's entry: the only code that sees the browser."""
