"""What can go wrong in a simulation."""

WORDS: dict[str, str] = {}
