"""How many swings each time covers, as a table's own words say."""

import re
from collections.abc import Sequence

from pendweb.formats.tables.sheet import Column
from pendweb.formats.tables.units import simplified

NUMBER_WORDS = {"half": 0.5, "1/2": 0.5, "dez": 10, "diez": 10, "zehn": 10, "dix": 10} | {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "fifteen": 15, "twenty": 20, "thirty": 30,
}  # fmt: skip
# The 2 of "Lab 2 Period of a pendulum" counts no swings, nor does the five of "twenty-five".
OTHER_NUMBER = re.compile(
    r"(?<![a-z])(lab\w*|exp\w*|trial|run|part|group|task|table|pendulum|ensaio|versuch)[ .#_]*\d+"
    r"|[a-z]ty[ -](five|two|four)"
)
COUNTED_SWINGS = re.compile(
    rf"(?<![\w.,/])({'|'.join(NUMBER_WORDS)}|\d+(?:[.,]5)?)[ _*×·x-]*(?:(half)[ -]|full |complete |a )?"
    r"(?:swing|osc|cycle|ciclo|period|vibration|schwing|t(?![a-z]))"
)
MULTIPLIED_SWINGS = re.compile(r"(?:(?<![a-z])n ?=|(?:\bt|period\w*) ?[x×*]) ?(\d+)")
SUBSCRIPT_SWINGS = re.compile(r"t(?:ime)?_?(5|[1-9][05])")


def swings_named(trials: Sequence[Column], titles: Sequence[str]) -> float | None:
    """The count in a heading or title such as "time for 10 swings", "10T", "n = 10" or "t10"."""
    for written in (*(column.heading.text for column in trials), *reversed(titles)):
        text = OTHER_NUMBER.sub("", simplified(written).replace("⁄", "/"))
        if counted := COUNTED_SWINGS.search(text):
            return float(NUMBER_WORDS.get(counted[1], counted[1].replace(",", "."))) / (2 if counted[2] else 1)
        if multiplied := MULTIPLIED_SWINGS.search(text):
            return float(multiplied[1])
    subscript = SUBSCRIPT_SWINGS.fullmatch(simplified(trials[0].heading.name)) if len(trials) == 1 else None
    return float(subscript[1]) if subscript else None
