"""The cells of an xlsx workbook, as the rows of text that a CSV file would give."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from pendweb.formats.tables.archive import Archive
from pendweb.formats.tables.layout import Row
from pendweb.formats.tables.markup import elements
from pendweb.formats.tables.sheet import check_shape
from pendweb.records import Refusal

INDEX = "xl/workbook.xml"
SECONDS_PER_DAY = 86_400
# Excel's numbered formats for dates and clock times, reduced to the letter that tells them apart.
BUILT_IN_FORMATS = {str(number): "d" for number in range(14, 18)} | {
    str(number): "s" for number in (18, 19, 20, 21, 22, 45, 46, 47)
}


class Workbook:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        links = {
            link.get("Id"): link.get("Target", "") for link in self._all("xl/_rels/workbook.xml.rels", "Relationship")
        }
        self.sheets = {
            sheet.get("name", ""): "xl/" + links[link].removeprefix("/").removeprefix("xl/")
            for sheet in self._all(INDEX, "sheet")
            for attribute, link in sheet.items()
            if attribute.endswith(":id") and link in links
        }
        self._strings = [_text(string) for string in self._all("xl/sharedStrings.xml", "si")]
        formats = BUILT_IN_FORMATS | {
            entry.get("numFmtId", ""): re.sub(
                r'"[^"]*"|\[[^\]]{3,}\]|\\.|general', "", entry.get("formatCode", "").lower()
            )
            for entry in self._all("xl/styles.xml", "numFmt")
        }
        styles = (style for listed in self._all("xl/styles.xml", "cellXfs") for style in listed)
        self._formats = {str(index): formats.get(style.get("numFmtId", ""), "") for index, style in enumerate(styles)}

    def rows(self, sheet: str) -> Iterator[Row]:
        xml = self._archive.read(self.sheets[sheet])
        check_shape(rows=xml.count(b"</row>"))
        for row in elements(xml, "row"):
            cells: Row = []
            for cell in row:
                try:
                    text = self._cell_text(cell)
                except (ValueError, IndexError):
                    raise Refusal("file-damaged") from None
                place = _place(cell.get("r", "")) or len(cells) + 1
                if text or "r" not in cell.attrib:
                    check_shape(rows=1, columns=place)
                    cells += [""] * (place - 1 - len(cells)) + [text]
            row.clear()
            yield cells

    def _all(self, member: str, tag: str) -> Iterator[Element]:
        return elements(self._archive.read(member), tag) if member in self._archive.sizes else iter(())

    def _cell_text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return _text(cell)
        if kind == "s":
            return self._strings[int(value)]
        if kind != "n" or not value:
            return value
        shown_as = self._formats.get(cell.get("s", ""), "")
        if "s" in shown_as or "h" in shown_as:
            return f"{float(value) * SECONDS_PER_DAY:.6f} s"
        if "d" in shown_as or "y" in shown_as:
            return "date"  # what a spreadsheet makes of 1.05 where the decimal mark is a comma
        return value + "0" if re.fullmatch(r".*\.\d{3}", value) else value  # 1.2340 cannot mean a thousand


def _text(string: Element) -> str:
    return "".join(piece.text or "" for piece in string.iter("t"))


def _place(reference: str) -> int:
    """The column number of a reference such as AB12."""
    place = 0
    for letter in reference[:8].rstrip("0123456789"):
        place = 26 * place + ord(letter) - ord("A") + 1
    return place
