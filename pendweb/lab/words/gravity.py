"""What can be wrong with a set-up or its g."""

WORDS: dict[str, str] = {}
