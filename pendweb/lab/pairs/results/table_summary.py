"""How a table of two pendulums was read, in sentences."""

from pendweb.formats.pair_tables import PairTable
from pendweb.lab.tables.summary import about_the_sheet, unit_name
from pendweb.words.language import say


def how_the_pair_was_read(table: PairTable) -> tuple[str, ...]:
    sentences, labels = [*about_the_sheet(table.sheet)], table.value_labels
    if table.time_label:
        sentences.append(say("Time is “{column}”.", column=table.time_label))
    if table.angle_unit:
        unit = unit_name(table.angle_unit)
        sentences.append(
            say("The angles are “{first}” and “{second}”, in {unit}.", first=labels[0], second=labels[1], unit=unit)
        )
    else:
        sentences.append(say("The angles come from the positions in {columns}.", columns=", ".join(labels)))
    if table.gives_the_bend:
        sentences.append(say("The second angle moves like the bend at the elbow, so the first was added to it."))
    if table.is_turned:
        sentences.append(say("The table's axes were turned so that the links hang at 0°."))
    if len(table.trials) > 1:
        sentences.append(say("The table holds {count} trials.", count=len(table.trials)))
    return tuple(sentences)
