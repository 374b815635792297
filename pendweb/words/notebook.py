"""What can be wrong with a notebook file or a series."""

from pendweb.words.language import phrase

WORDS = {
    "notebook-foreign": phrase("{name} is not a pendweb notebook. Choose a file that was saved with Export."),
    "notebook-newer": phrase(
        "{name} is a notebook of version {version}, from a newer pendweb. This one reads up to version {known}. "
        "Reload the page to update it."
    ),
    "notebook-no-such-series": phrase("{name} has no series “{wanted}”. It has: {known}."),
    "notebook-unknown-kind": phrase("{name} holds an experiment that this pendweb does not know ({kind}). Update it."),
    "notebook-several-series": phrase("The notebook has several series: {known}. The first was used (--series)."),
    "series-no-such-row": phrase("{name} has no row {row}. Its rows run from 1 to {count}."),
    "timing-no-time": phrase("Type the time that the swings took."),
    "timing-nothing-varied": phrase("Type the length, or else an amplitude or a mass."),
    "series-is-a-recording": phrase(
        "{name} looks like one recorded swing, not a series of up to {most} timings. "
        "Open it on the Measure page, or with pendweb measure."
    ),
    "series-columns": phrase(
        "{name} needs a column of lengths, amplitudes or masses, and one of times. Its columns of numbers are: "
        "{known}. Head them like “length (cm)” and “time for 10 swings (s)”."
    ),
    "series-no-rows": phrase("No row of {name} has both a time above zero and a length, amplitude or mass."),
    "series-impossible-value": phrase(
        "{name} holds a value that no pendulum has: {value} in SI units. Check its rows."
    ),
    "series-swings": phrase(
        "{name} does not say how many swings each time in “{column}” covers, and one swing gives an impossible g. "
        "Give the number of swings (--swings): {swings} would fit, with lengths in {unit}."
    ),
    "series-swings-unknown": phrase(
        "{name} does not say how many swings each time in “{column}” covers. Give the number of swings (--swings)."
    ),
    "series-length-unit": phrase(
        "{name} does not say the unit of “{column}”, and none gives a likely g. "
        "Give the unit (--length-unit) and check the number of swings (--swings)."
    ),
    "series-assumed-unit": phrase(
        "“{column}” names no unit and was read in {unit}. If that is wrong, choose the unit (--length-unit)."
    ),
    "series-wrong-unit": phrase(
        "“{column}” says {stated}, but its values only make sense in {unit}, so they were read in {unit}. "
        "If that is wrong, choose the unit (--length-unit)."
    ),
    "series-assumed-radians": phrase(
        "“{column}” names no unit and was read as radians. If that is wrong, write (deg) in its heading."
    ),
    "series-rows-skipped": phrase("Rows that lack a time or what was varied were left out: {count}."),
    "series-g-far-off": phrase(
        "g came out as {g:.3g} m/s², far from 9.81. Check the unit, the count of swings, "
        "and that each length runs from the pivot to the bob's centre."
    ),
    "series-too-short": phrase(
        "Every length seems {by_cm:.1f} cm too short. Was it measured to the top of the bob? "
        "The fit with a free offset is not affected by that."
    ),
    "series-too-long": phrase(
        "Every length seems {by_cm:.1f} cm too long. Was it measured to the bottom of the bob? "
        "The fit with a free offset is not affected by that."
    ),
    "series-exponent": phrase("The exponent is {exponent:.3f}, further from 0.5 than chance explains. Check each row."),
    "series-scatter": phrase(
        "The rows scatter {times:.1f} times more than their uncertainties allow, so the results' uncertainties "
        "were widened. Check the row at {length_cm:.4g} cm, which strays most."
    ),
    "series-trials-disagree": phrase(
        "The times {times} s of one row disagree by more than a hand on a stopwatch does. "
        "Correct the row, or leave it out."
    ),
    "series-name": phrase("Type a name that no other series has."),
    "column-name": phrase("Type a name that no other column has."),
    "column-too-many": phrase("A series can have up to {most} columns of your own."),
    "series-simulated": phrase("These rows are simulated, not measured."),
    "series-partly-simulated": phrase("Simulated rows are fitted together with measured ones. Leave one kind out."),
    "series-too-many-rows": phrase("{name} has more than {most} rows, which is the most that a series takes."),
    "series-one-length": phrase("There is only one length so far. Add others to get the exponent and the offset."),
    "series-lengths-differ": phrase("These rows differ in length too, which hides any other effect. Leave some out."),
}
