"""XML read piece by piece, and without entities, which can swell a small file into gigabytes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pendweb.records import Refusal

PIECE_BYTES = 1 << 16


def elements(xml: bytes, *tags: str) -> Iterator[Element]:
    """Each finished element with one of the tags, prefixes dropped. Clear it once read, to free its memory."""
    builder = TreeBuilder()
    finished: list[Element] = []

    def end(tag: str) -> None:
        element = builder.end(_local(tag))
        if element.tag in tags:
            finished.append(element)

    def refuse_entities(*_: object) -> None:
        raise Refusal("file-xml-entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: builder.start(_local(tag), attributes)
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = refuse_entities
    for start in range(0, len(xml), PIECE_BYTES):
        try:
            parser.Parse(xml[start : start + PIECE_BYTES], start + PIECE_BYTES >= len(xml))
        except (expat.ExpatError, LookupError, ValueError):
            raise Refusal("file-damaged") from None
        yield from finished
        finished.clear()


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]
