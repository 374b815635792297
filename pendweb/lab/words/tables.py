"""What can be wrong with a table or a series."""

WORDS: dict[str, str] = {}
