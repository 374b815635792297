"""A table of two pendulums, and the user's corrections to how it is read."""

from collections.abc import Mapping

from pendweb.formats.pair_tables import Kind, PairTable, pair_table_in
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.lab.pairs.results.table_summary import how_the_pair_was_read
from pendweb.lab.tables.corrections import Options
from pendweb.lab.tables.importing import SheetImport


class PairTableImport(SheetImport[PairTable]):
    value_choices = ("table-angle1", "table-angle2")

    def __init__(self, name: str, data: bytes, kind: Kind) -> None:
        self._kind = kind
        super().__init__(name, data)

    def _find(self, sheet: Sheet, options: TableOptions) -> PairTable:
        return pair_table_in(sheet, self._kind, options)

    def _summary(self, found: PairTable) -> tuple[str, ...]:
        return how_the_pair_was_read(found)

    def _value_options(self, automatic: tuple[str, str], columns: Options) -> Mapping[str, Options | None]:
        options: dict[str, Options | None] = dict.fromkeys(self.value_choices, (automatic, *columns))
        return options if self.found and self.found.angle_unit is None else options | {"table-unit": None}
