"""What can be wrong with double and coupled pendulums."""

WORDS: dict[str, str] = {}
