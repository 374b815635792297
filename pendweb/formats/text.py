"""Bytes to text, in whichever encoding an editor or a spreadsheet saved it."""

# Among all code pages, a short heading with one ° or µ is easily misread. Latin-1 takes the digits of any other.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252", "latin_1"]
# A table is mostly signs, which the library counts as a mess. Binary files still score higher than this.
MOST_MESS = 3
# It also finds the true minus signs of a short table messier than the letters that they make in cp1252.
UTF_8_HEAD_START = 1


def decoded(data: bytes) -> str | None:
    """None for a file that is no text."""
    from charset_normalizer import from_bytes  # the page fetches it with the first table

    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=MOST_MESS, preemptive_behaviour=False)
    best = min(matches, key=lambda match: match.chaos - UTF_8_HEAD_START * (match.encoding == "utf_8"), default=None)
    return None if best is None else str(best)
