"""What can be wrong with a swing."""

WORDS: dict[str, str] = {}
