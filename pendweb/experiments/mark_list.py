"""What a report says of the marks that were made by hand."""

from pendweb.experiments.run import Run
from pendweb.formats.figures import Table
from pendweb.records import Mark, Marks
from pendweb.words.language import number, phrase, say

MOMENTS = {
    "turns": phrase("Turning points marked by hand: {count}."),
    "passages": phrase("Passages marked by hand: {count}."),
    "swings": phrase("Swings marked by hand: {count}."),
}


def mark_notes(marks: Marks) -> tuple[str, ...]:
    followed = sum(mark.is_followed for mark in marks.places)
    removed = sum(mark.place_px is None for mark in marks.places)
    counts = (
        (phrase("Marks made by hand that the tracker followed: {count}."), followed),
        (phrase("Points put by hand: {count}."), len(marks.places) - followed - removed),
        (phrase("Points removed by hand: {count}."), removed),
        (MOMENTS[marks.moments_are], len(marks.moments_s)),
    )
    notes = tuple(say(words, count=count) for words, count in counts if count)
    return (*notes, say("The pivot was marked by hand.")) if marks.pivot else notes


def mark_tables(run: Run) -> tuple[Table, ...]:
    """With the file's own times and pixels, so that the marks can be made again."""
    parts = (say("Elbow"), say("Tip")) if isinstance(run.recording, tuple) else (say("Bob"),)

    def row(what: str, mark: Mark, use: str) -> tuple[str, ...]:
        x, y = (number(value, ".1f") for value in mark.place_px) if mark.place_px else ("", "")
        return what, number(mark.time_s, ".3f"), x, y, use

    marks = sorted(run.marks.places, key=lambda mark: (mark.time_s, mark.part))
    rows = [row(parts[mark.part % len(parts)], mark, _use(mark)) for mark in marks]
    rows += [row(say("Pivot"), run.marks.pivot, "")] if run.marks.pivot else []
    header = say("What"), say("Time in the file (s)"), "x (px)", "y (px)", ""
    return (Table(header, tuple(rows)),) if rows else ()


def _use(mark: Mark) -> str:
    if mark.is_followed:
        return say("followed from here")
    return say("put here") if mark.place_px else say("removed")
