"""The notebook's entries, in the one versioned form that the device's store and the exported file share."""

from pendweb.formats.notebook.runs import Recording, Run, RunDetails, Summary, new_id, summary_of

__all__ = ["Recording", "Run", "RunDetails", "Summary", "new_id", "summary_of"]
