"""What can go wrong with the notebook."""

WORDS: dict[str, str] = {}
