"""A class with no server: its task, the links that carry it out and the results back, and the pooled graph."""
