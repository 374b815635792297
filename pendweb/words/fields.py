"""Why a typed number was refused."""

from pendweb.words.language import phrase

WORDS = {
    "not-a-number": phrase("Type a number, such as 12.5, without its unit."),
    "number-ambiguous": phrase("Do you mean {thousands} or {decimal}? Type the one that you mean."),
    "not-positive": phrase("Type a number above zero."),
    "not-whole": phrase("Type a whole number."),
    "number-too-small": phrase("Type {least} or more."),
    "number-too-large": phrase("Type {most} or less."),
}
