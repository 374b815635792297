"""What can go wrong between a video and its track."""

WORDS: dict[str, str] = {}
