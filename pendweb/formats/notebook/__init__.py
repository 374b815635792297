"""The notebook's entries, in the one versioned form that the device's store and the exported file share."""

from pendweb.formats.notebook.entries import (
    Entry,
    Findings,
    OwnCurve,
    Rival,
    RunDetails,
    Summary,
    TableChoices,
    WriteUp,
    new_id,
    summary_of,
)
from pendweb.formats.notebook.files import Whole, entry_text, notebook_bytes, read_entry, read_notebook
from pendweb.formats.notebook.samples import Contents

__all__ = [
    "Contents", "Entry", "Findings", "OwnCurve", "Rival", "RunDetails", "Summary", "TableChoices", "Whole", "WriteUp",
    "entry_text", "new_id", "notebook_bytes", "read_entry", "read_notebook", "summary_of",
]  # fmt: skip
