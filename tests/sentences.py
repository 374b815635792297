"""Finds every sentence that the page can show. Run as a module, it lists what a language lacks:

python -m tests.sentences pt
"""

import ast
import json
import sys
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ROOT / "site" / "languages"
SPOKEN_ATTRIBUTES = ("aria-label", "title", "placeholder")
UNITS = ("cm", "kg", "mm", "mN")
VOID_ELEMENTS = ("br", "hr", "img", "input", "link", "meta")


def calls(*names):
    """Each call in the package to a function of one of these names, with its file."""
    for path in sorted((ROOT / "pendweb").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names and node.args:
                yield path.relative_to(ROOT), node


def literals(expression):
    """The texts that an expression can be, as far as they are written out in it."""
    if isinstance(expression, ast.IfExp):
        return literals(expression.body) + literals(expression.orelse)
    return [expression.value] if isinstance(expression, ast.Constant) else []


class _Words(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._translated = [], [True]

    def handle_starttag(self, tag, attributes):
        translated = self._translated[-1] and ("translate", "no") not in attributes
        self.texts += [value for name, value in attributes if name in SPOKEN_ATTRIBUTES and translated]
        if tag not in VOID_ELEMENTS:
            self._translated.append(translated)

    def handle_endtag(self, tag):
        if tag not in VOID_ELEMENTS:
            self._translated.pop()

    def handle_data(self, data):
        self.texts += [data] * self._translated[-1]


def sentences():
    """From each English sentence to the file where it first stands. The terminal speaks English only."""
    found = {}
    for path in [
        ROOT / "site" / "index.html",
        *sorted([*ROOT.glob("site/panels/*.html"), *ROOT.glob("pendweb/**/*.html")]),
    ]:
        parser = _Words()
        parser.feed(path.read_text(encoding="utf-8"))
        for text in parser.texts:
            found.setdefault(" ".join(text.split()), path.relative_to(ROOT))
    for path, call in calls("say", "phrase"):
        for text in literals(call.args[0]) if "cli" not in path.parts else ():
            found.setdefault(text, path)
    return {text: path for text, path in found.items() if _has_words(text)}


def _has_words(text):
    """Numbers, symbols and units such as "10 s" or "kg" read the same in every language."""
    words = "".join(letter if letter.isascii() and letter.isalpha() else " " for letter in text).split()
    return any(len(word) > 1 and word not in UNITS for word in words)


def catalogue(code):
    return json.loads((LANGUAGES / f"{code}.json").read_text(encoding="utf-8"))


if __name__ == "__main__":
    known = catalogue(sys.argv[1])["translations"] if (LANGUAGES / f"{sys.argv[1]}.json").exists() else {}
    print(json.dumps({text: "" for text in sentences() if text not in known}, ensure_ascii=False, indent=2))
