"""The notebook's entries, in the one versioned form that the device's store and the exported file share."""

from pendweb.formats.notebook.entries import Entry, entry_text, notebook_bytes, read_entry, read_notebook
from pendweb.formats.notebook.runs import Recording, Run, RunDetails, Summary, new_id, summary_of

__all__ = [
    "Entry", "Recording", "Run", "RunDetails", "Summary",
    "entry_text", "new_id", "notebook_bytes", "read_entry", "read_notebook", "summary_of",
]  # fmt: skip
