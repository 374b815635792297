"""Files for the user to keep, in the reader's language and under a name that every system accepts."""

import re
from collections.abc import Iterable, Sequence

from pendweb.experiments.result import report_bytes
from pendweb.formats.csv_out import Cell, csv_bytes
from pendweb.formats.report import Report
from pendweb.lab.events import Download
from pendweb.lab.view import Choice
from pendweb.words.language import current_language, say

LONGEST_FILE_STEM = 60


class CsvStyle:
    """The decimal mark of saved tables: the language's, until the user chooses one."""

    def __init__(self) -> None:
        self._chosen: str | None = None

    @property
    def decimal_mark(self) -> str:
        return self._chosen or current_language().decimal_mark

    def choose(self, decimal_mark: str) -> None:
        self._chosen = "," if decimal_mark == "," else "."

    def view(self) -> Choice:
        return Choice(self.decimal_mark, ((".", say("Decimal point")), (",", say("Decimal comma"))))

    def download(self, name: str, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> Download:
        return Download(f"{file_stem(name)}.csv", "text/csv", csv_bytes(header, rows, self.decimal_mark))


def report_download(name: str, report: Report) -> Download:
    return Download(f"{file_stem(name)}.html", "text/html", report_bytes(report))


def file_stem(name: str) -> str:
    """A run's or a file's name without its extension, in letters, digits and hyphens."""
    words = re.findall(r"\w+", re.sub(r"\.[A-Za-z]\w{1,3}$", "", name))
    return "-".join(words)[:LONGEST_FILE_STEM] or "pendweb"
