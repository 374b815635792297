"""Text from a book, a spreadsheet, LaTeX or a program, brought down to lines of numbers, bars and rules."""

import re
import unicodedata

LATEX_ROW_END = re.compile(r"\\\\(\[[\d.]+[a-z]{2}\])?")
ROOT = re.compile(r"(?:\\|(?<![\w.])(?:\w{1,5}\.)?)sqrt\s?(?:\{([^{}]*)\})?", re.IGNORECASE)
LATEX_FRACTION = re.compile(r"\\[dt]?frac\s?(\{[^{}]*\}|\d)\s?(\{[^{}]*\}|\d)")
LATEX_LAYOUT = re.compile(
    r"\\begin\{[\w*]+\}(\{[lcr| ]*\})?|\\end\{[\w*]+\}|\\displaystyle|\\left|\\right|\\[\[\](),;!]|[${}]"
)
COMMENT = re.compile(r"(#|//|(?<!\S)%).*")
ARRAY_CALL = re.compile(r"(?<![\w.])[\w.]*array\(|(?<=\])\)")
NESTED_ROW_END = re.compile(r"\]\s*(,\s*)?\[")
LIST_IN_PARENTHESES = re.compile(r"(?<![\w)√])\(([^()\s,]*,[^()\s]*)\)")
# A sign with a space on both sides, or any inside parentheses, joins two numbers. That of "1 -2" does not.
SPACED_SIGN = re.compile(r"(?<=[\d)]) ([-+*/]) (?=[\d(.√])")
IN_PARENTHESES = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
FRACTION_SIGN = re.compile(r"(?<!\d)[¼-¾⅐-⅞]")
DECIMAL_WITH_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
QUOTED_DECIMAL = re.compile(r'"([+-]?\d+),(\d+)"')
PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "│": "|", "\ufeff": ""} | dict.fromkeys('&;[]"', " "))
# As a program gives a method: A = …, b = … and c = …, and perhaps b2, b_hat or b* for a second row of weights.
NAMED_PART = re.compile(r"^[ \t]*([ac]|b\S{0,5}?)[ \t]*=", re.IGNORECASE | re.MULTILINE)


def plain_lines(text: str) -> list[str]:
    text = LATEX_ROW_END.sub("\n", COMMENT.sub("", text)).replace("\\hline", "\n--\n")
    text = ROOT.sub(lambda root: f"√({root[1]})" if root[1] else "√", text)
    text = LATEX_LAYOUT.sub("", LATEX_FRACTION.sub(r"(\1)/(\2)", text))
    text = ARRAY_CALL.sub("", text)
    if text.lstrip().startswith("["):  # a matrix from Python or MATLAB, where no comma is a decimal mark
        text = NESTED_ROW_END.sub("\n", text).replace(";", "\n").replace(",", " ")
    text = FRACTION_SIGN.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    text = LIST_IN_PARENTHESES.sub(r"\1", QUOTED_DECIMAL.sub(r"\1.\2", text)).translate(PLAIN_SIGNS)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    words = [word for word in " ".join(lines).replace("|", " ").split() if not word[0].isalpha()]
    comma = "." if all(DECIMAL_WITH_COMMA.fullmatch(word) for word in words if "," in word) else " "
    return [_closed_up(line.replace(",", comma)).strip() for line in lines if line]


def _closed_up(line: str) -> str:
    """With no space inside a coefficient."""
    line = IN_PARENTHESES.sub(lambda group: re.sub(r" ?([-+*/()√]) ?", r"\1", group[0]), line)
    return SPACED_SIGN.sub(r"\1", line)


def named_parts(text: str) -> list[tuple[str, str]]:
    """Each part's letter, and the text that follows its equals sign."""
    _, *pieces = NAMED_PART.split(text)
    return [(name[0].lower(), body) for name, body in zip(pieces[::2], pieces[1::2], strict=True)]
