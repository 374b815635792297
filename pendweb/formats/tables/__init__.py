"""Other people's tables, read by one tolerant reader.

`read_sheet` turns bytes into named columns of numbers. `read_recording` finds the swing among them.
"""

from pendweb.formats.tables.files import read_sheet
from pendweb.formats.tables.headings import Heading, Role
from pendweb.formats.tables.recording import Reading, read_recording
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.units import Unit

__all__ = ["Column", "Heading", "Reading", "Role", "Sheet", "TableOptions", "Unit", "read_recording", "read_sheet"]
