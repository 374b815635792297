"""Chooses the language, and puts the page's own words into it."""

import json

from pendweb.web.page.browser import Js, document, find, find_all, listen, scripts, send, spawn, window

STORAGE_KEY = "pendweb-language"
ENGLISH = '{"decimal_mark": ".", "translations": {}}'
SPOKEN_ATTRIBUTES = ("aria-label", "title", "placeholder")
SHOW_TEXT = 4


def phrase(english: str) -> str:
    """Mark a sentence that is stored now and goes through `say` later."""
    return english


def say(english: str) -> str:
    return str(speaker.translations.get(english)) if speaker.translations.has(english) else english


class Speaker:
    def __init__(self) -> None:
        self.code = "en"
        self.catalogue = ENGLISH
        self.translations: Js = window.Map.new()
        self._nodes: list[tuple[Js, str]] = []
        self._written: list[tuple[Js, str, dict[str, object]]] = []
        self._select = find("#language")

    async def start(self) -> None:
        """Call before anything is painted, while every text in the page is still the HTML's own."""
        names = json.loads(await (await window.fetch("languages.json")).text())
        for code in sorted(names):
            self._select.append(window.Option.new(names[code], code))
        self._nodes = [(node, node.nodeValue) for node in _worded_nodes()]
        wishes = [scripts.preferences.recall(STORAGE_KEY)] + [
            tag.split("-")[0].lower() for tag in window.navigator.languages
        ]
        await self._speak(next(iter([code for code in wishes if code in names] + ["en"])))
        listen(self._select, "change", lambda _: spawn(self._choose(self._select.value)))

    def write(self, element: Js, english: str, **fields: object) -> None:
        """Make a phrase the element's text. It follows the language for as long as it stays there."""
        text = say(english).format(**fields)
        if element.textContent != text:  # a screen reader would announce it again
            element.textContent = text
        node = element.firstChild
        others = [each for each in self._written if each[0].parentNode and not each[0].isSameNode(node)]
        self._written = others + [(node, english, fields)]  # noqa: RUF005  (MicroPython cannot unpack into a list)

    def tell_engine(self) -> None:
        send("", "LanguageChosen", code=self.code, catalogue=self.catalogue)

    async def _choose(self, code: str) -> None:
        await self._speak(code)
        scripts.preferences.remember(STORAGE_KEY, self.code)
        self.tell_engine()

    async def _speak(self, code: str) -> None:
        if code != self.code:
            try:
                self.catalogue = ENGLISH if code == "en" else await _fetched(code)
            except Exception:
                window.console.warn("The language could not be downloaded.")
            else:
                self.code = code
                self._translate()
        self._select.value = self.code

    def _translate(self) -> None:
        catalogue = window.JSON.parse(self.catalogue)
        self.translations = window.Map.new(window.Object.entries(catalogue.translations))
        document.documentElement.lang = self.code
        document.documentElement.dataset.decimalMark = catalogue.decimal_mark
        for node, original in self._nodes:
            node.nodeValue = original.replace(original.strip(), say(" ".join(original.split())))
        for node, english, fields in self._written:
            node.nodeValue = say(english).format(**fields)


async def _fetched(code: str) -> str:
    response = await window.fetch(f"languages/{code}.json")
    if not response.ok:
        raise OSError(code)
    text: str = await response.text()
    return text


def _worded_nodes() -> list[Js]:
    """Text and attribute nodes that a person reads, those inside templates too."""
    nodes, roots = [], [document.documentElement]
    while roots:
        root = roots.pop()
        roots += [template.content for template in find_all("template", root)]
        walker = document.createTreeWalker(root, SHOW_TEXT)
        while node := walker.nextNode():
            if node.nodeValue.strip():
                nodes.append(node)
        for name in SPOKEN_ATTRIBUTES:
            nodes += [element.getAttributeNode(name) for element in find_all(f"[{name}]", root)]
    return nodes


speaker = Speaker()
