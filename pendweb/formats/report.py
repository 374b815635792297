"""A report as one HTML file that prints well and needs nothing else. It is built as a tree, so text stays text."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from pendweb.formats.figures import Drawing, Plot, Table
from pendweb.formats.svg import FULL_WIDTH, drawing_svg, plot_svg

STYLE = """
@page { margin: 15mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt system-ui; color: #555 } }
:root { color-scheme: light; font: 9.5pt/1.4 system-ui, sans-serif; color: #1a1a1a; background: #fff }
body { max-width: 180mm; margin: 0 auto; padding: 1.5rem 1rem; overflow-wrap: break-word }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0 }
h2 { font-size: 1.2rem; margin: 1.4rem 0 .5rem; border-bottom: 1.5px solid #0072b2; break-after: avoid }
p { margin: .5rem 0; white-space: pre-line; break-inside: avoid }
h2 + p { break-after: avoid }
header :is(p, small), figcaption, dt { color: #555 }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(52mm, 1fr)); gap: .6rem; margin: .7rem 0 }
dd { margin: 0; font-size: 1.15rem; font-weight: 600 }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(72mm, 1fr)); gap: 0 6mm }
figure { margin: .5rem 0 }
figcaption { font-size: .9rem }
figure > svg { display: block; width: 100% }
.photo > img { max-width: 100%; max-height: 90mm }
.drawing, .photo { text-align: center }
.drawing > svg { max-height: 48mm }
.table { overflow-x: auto }
table { width: 100%; margin: .5rem 0; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem 0; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }
td { white-space: pre-line }
:is(th, td) + * { padding-left: .8rem }
.ends-in-total tbody tr:last-child { font-weight: 600 }
tr, figure, .short, .pair { break-inside: avoid }
ul { margin: .7rem 0; padding: .2rem .5rem .2rem 1.6rem; border-left: 4px solid #d55e00 }
@media print { body { padding: 0 } .table { overflow: visible } }
"""
FRAGMENT_STYLES = {
    "table": "color: inherit",
    "tr": "color: inherit; background: none",
    "th": "padding: .15rem 1rem .15rem 0; text-align: left",
    "td": "padding: .15rem 1rem .15rem 0; text-align: left",
    "figure": "margin: .75rem 0",
}
# Should any markup ever get in, the file still runs and fetches nothing.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# A table of up to this many rows moves to the next page whole.
SHORT_TABLE_ROWS = 15
# Less the gap between a pair, so that letters have one size in all plots.
HALF_WIDTH = FULL_WIDTH // 2 - 12


@dataclass(frozen=True)
class Warnings:
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Readouts:
    """The main numbers, each after its label."""

    rows: tuple[tuple[str, str], ...]


Figure = Table | Plot | Drawing


@dataclass(frozen=True)
class Pair:
    """Two figures side by side."""

    left: Figure
    right: Figure


@dataclass(frozen=True)
class Photo:
    jpeg_base64: str
    summary: str


Block = str | Warnings | Readouts | Figure | Pair | Photo


@dataclass(frozen=True)
class Section:
    """A string is a paragraph. A figure gets its summary as a caption."""

    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    dateline: str = ""


def in_pairs(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Set figures that follow each other side by side, which halves the pages."""
    laid_out: list[Block] = []
    for block in blocks:
        if laid_out and isinstance(before := laid_out[-1], Figure) and isinstance(block, Figure):
            laid_out[-1] = Pair(before, block)
        else:
            laid_out.append(block)
    return tuple(laid_out)


def report_html(report: Report, language_code: str = "en", decimal_mark: str = ".") -> bytes:
    html = Element("html", lang=language_code)
    head, body = SubElement(html, "head"), SubElement(html, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": POLICY})
    SubElement(head, "title").text = " · ".join(filter(None, (report.title, report.subtitle)))
    SubElement(head, "style").text = STYLE
    header, main = SubElement(body, "header"), SubElement(body, "main")
    SubElement(header, "h1").text = report.title
    SubElement(header, "p").text = report.subtitle
    SubElement(header, "small").text = report.dateline
    for section in report.sections:
        element = SubElement(main, "section")
        SubElement(element, "h2").text = section.title
        for block in section.blocks:
            _add_block(element, block, decimal_mark)
    return f"<!doctype html>\n{tostring(html, encoding='unicode', method='html')}\n".encode(errors="replace")


def fragment_html(blocks: Iterable[Block]) -> str:
    """For a cell of Jupyter. It brings no style sheet, which would reach the whole page, and is light in any theme."""
    cell = Element("div", style="max-width: 46rem; padding: .5rem; color: #1a1a1a; background: #fff")
    for block in blocks:
        _add_block(cell, block, ".")
    for element in cell.iter():
        if element.tag in FRAGMENT_STYLES:
            element.set("style", FRAGMENT_STYLES[element.tag])
    return tostring(cell, encoding="unicode", method="html")


def _add_block(parent: Element, block: Block, decimal_mark: str, plot_width: int = FULL_WIDTH) -> None:
    match block:
        case str() if block:
            SubElement(parent, "p").text = block
        case Warnings(texts) if texts:
            _add_each(SubElement(parent, "ul"), "li", texts)
        case Readouts(rows):
            listing = SubElement(parent, "dl")
            for label, text in rows:
                entry = SubElement(listing, "div")
                SubElement(entry, "dt").text, SubElement(entry, "dd").text = label, text
        case Pair(left, right):
            pair = SubElement(parent, "div", {"class": "pair"})
            for figure in (left, right):
                _add_block(pair, figure, decimal_mark, HALF_WIDTH)
        case Table():
            _add_table(parent, block)
        case Plot() | Drawing() | Photo():
            figure_element = SubElement(parent, "figure", {"class": type(block).__name__.lower()})
            figure_element.append(_image(block, decimal_mark, plot_width))
            SubElement(figure_element, "figcaption").text = block.summary


def _add_table(parent: Element, table: Table) -> None:
    frame = SubElement(parent, "div", {"class": "table short" if len(table.rows) <= SHORT_TABLE_ROWS else "table"})
    element = SubElement(frame, "table", {"class": "ends-in-total"} if table.ends_in_total else {})
    if any(table.header):
        _add_each(SubElement(SubElement(element, "thead"), "tr"), "th", table.header)
    body = SubElement(element, "tbody")
    for row in table.rows:
        _add_each(SubElement(body, "tr"), "td", row)


def _image(figure: Plot | Drawing | Photo, decimal_mark: str, plot_width: int) -> Element:
    if isinstance(figure, Photo):
        return Element("img", src=f"data:image/jpeg;base64,{figure.jpeg_base64}", alt=figure.summary)
    return plot_svg(figure, decimal_mark, plot_width) if isinstance(figure, Plot) else drawing_svg(figure)


def _add_each(parent: Element, tag: str, texts: tuple[str, ...]) -> None:
    for text in texts:
        SubElement(parent, tag).text = text
