"""What can be wrong with a file or the table in it."""

from pendweb.words.language import phrase

WORDS = {
    "table-uneven-columns": phrase("Each column must be one list of numbers, and all must have the same length."),
    "file-empty": phrase("{name} is empty. Export or save it again."),
    "file-damaged": phrase("{name} is cut off, damaged or locked with a password. Save or download it again."),
    "file-not-a-table": phrase(
        "{name} is not a table or a video that can be read. Export the data as CSV or a workbook, or a video as MP4."
    ),
    "file-xml-entities": phrase("{name} declares XML entities, which are not read. Export the data as CSV."),
    "file-too-large": phrase("{name} holds more than {most_mb} MB. Export a shorter run or fewer columns."),
    "table-too-long": phrase("{name} has more than {most_millions} million rows. Export a shorter run."),
    "table-too-wide": phrase(
        "{name} has more than {most} columns or {most_millions} million cells. Export only the columns you need."
    ),
    "table-too-short": phrase(
        "{name} has too few rows with a time and a value: {rows}, where a swing needs {fewest} or more. "
        "A table of lengths and periods is a series: open it in the notebook, or with pendweb series."
    ),
    "table-no-numbers": phrase("{name} holds no rows of numbers. Check the separator, or export the data again."),
    "table-no-such-column": phrase("{name} has no column “{wanted}”. Its columns of numbers are: {known}."),
    "table-no-such-part": phrase("{name} has no sheet or file “{wanted}”. It has: {known}."),
    "table-ambiguous-number": phrase(
        "In {name}, {cell} could be a decimal number or a whole one above a thousand. "
        "Choose the decimal mark (--decimal)."
    ),
    "table-commas-twice": phrase(
        "{name} seems to use commas both between cells and inside numbers. Export it with tabs or semicolons, "
        "or choose the point as decimal mark (--decimal) if all its numbers are whole."
    ),
    "table-no-time": phrase(
        "{name} has no column of times. Give the rows or frames per second (--rate), "
        "or choose the time column and its unit (--time-column, --time-unit)."
    ),
    "table-time-unit": phrase(
        "In {name}, the times in “{column}” step by {step:.3g}, which does not suit a pendulum. "
        "Choose their unit (--time-unit) or another column (--time-column). If they count frames, "
        "give the frames per second (--rate)."
    ),
    "table-time-disordered": phrase(
        "In {name}, the times in “{column}” keep jumping back, first to {time}. A spreadsheet may have changed "
        "them: use the original file, or give the rows per second (--rate)."
    ),
    "table-no-swing-column": phrase(
        "{name} has no position, angle or sensor reading that changes. Choose the column that swings (--column)."
    ),
    "table-only-string-axis": phrase(
        "In {name}, only “{column}” shows the swing. It points along the string, so it beats twice in each period. "
        "Record with the gyroscope instead, or choose another column (--column)."
    ),
    "file-unreadable": phrase("The file cannot be opened: {cause}."),
    "table-part-empty": phrase("The table runs from {first:g} to {last:g} s, so the part asked for holds none of it."),
    "rate-is-for-tables": phrase("The rate was not used: a video is timed by its own timestamps."),
    "point-is-for-videos": phrase("The point was not used: a table has no picture to point at."),
    "tracker-no-marks": phrase("{name} has no marked point mass. Track the bob in Tracker, then save it again."),
    "table-cut-short": phrase("The last line stops short, so the file may be cut off. Its last cell was left out."),
    "table-rows-without-time": phrase("Rows that have a value but no time were left out: {count}."),
    "table-unreadable-cells": phrase("Cells in “{column}” that are not numbers were left out: {count}."),
    "table-assumed-milliseconds": phrase(
        "“{column}” names no unit and was read as milliseconds. If that is wrong, choose its unit (--time-unit)."
    ),
    "table-assumed-time-unit": phrase(
        "“{column}” names no unit and was read in {unit}. If that is wrong, choose its unit (--time-unit)."
    ),
    "table-assumed-frame-rate": phrase(
        "“{column}” was read as time codes with {rate:.0f} frames a second. If it was another rate, such as 29.97, "
        "give that (--rate)."
    ),
    "table-assumed-whole-swings": phrase(
        "Each time was taken to come one full swing after the last. If it is half a swing, the period is double: "
        "give the number of swings between times (--swings)."
    ),
    "table-assumed-half-swings": phrase(
        "The bob was taken to pass twice in each swing. If it passes once, the period is half of this: "
        "give the number of swings between times (--swings)."
    ),
    "table-assumed-degrees": phrase(
        "“{column}” names no unit and was read as degrees. If it holds a sensor's counts, the amplitude is wrong. "
        "Choose its unit (--unit)."
    ),
    "table-angle-counts": phrase(
        "“{column}” seems to hold a sensor's counts, so the amplitude is unknown. "
        "If they are degrees, choose that unit (--unit)."
    ),
    "table-no-sign": phrase(
        "“{column}” has no sign: it falls to zero twice in each swing. Every other hump was taken as negative. "
        "Export it with its sign if you can."
    ),
    "table-looks-coupled": phrase(
        "Two columns pass their swing to and fro. If these are two joined pendulums, choose Coupled, "
        "or use pendweb coupled."
    ),
    "pair-table-runs": phrase(
        "{name} holds “{first}” and “{second}”, which are two runs of one pendulum. Measure it as a simple pendulum, "
        "or choose the two angles yourself (--column)."
    ),
    "series-assumed-periods": phrase(
        "Each time in “{column}” was taken as one period. If that is wrong, give the number of swings (--swings)."
    ),
    "series-several-lengths": phrase(
        "Several columns could be the length, and “{column}” was used. It should reach the bob's centre. "
        "You can choose another (--length-column)."
    ),
    "series-trials-differ": phrase(
        "The times in “{left}” differ from those in “{taken}” by more than their scatter, and were not averaged in. "
        "You can choose which to use (--time-column)."
    ),
    "table-assumed-radians": phrase(
        "“{column}” names no unit and was read as radians. If that is wrong, choose its unit (--unit)."
    ),
    "table-angle-unit": phrase(
        "“{column}” could be in degrees or in radians, so the amplitude is unknown. Choose its unit (--unit)."
    ),
    "table-not-radians": phrase(
        "“{column}” is too large for a swing in radians, so the amplitude is unknown. Choose its unit (--unit)."
    ),
    "table-assumed-positions": phrase(
        "Columns {columns} lie on an arc and were read as x and y. If that is wrong, choose others (--column)."
    ),
    "table-may-beat-twice": phrase(
        "Nothing shows that “{column}” changes sign with the angle. If it is a height, a speed or the pull on the "
        "string, it repeats twice in each swing, and the true period is double. Export the sideways position or "
        "the angle."
    ),
    "table-several-swings": phrase(
        "The table holds several objects or runs. This one was used: {columns}. You can choose another (--column)."
    ),
    "table-several-tables": phrase(
        "The file holds several tables, and only one was read. You can choose another (--sheet), or other columns."
    ),
    "table-time-restarts": phrase(
        "The time starts again, so the table holds {pieces} pieces. The longest was used: rows {first} to {last}."
    ),
    "table-times-rounded": phrase(
        "The times are rounded so much that they repeat, and were spread out evenly. Export more digits if you can."
    ),
    "table-not-in-a-plane": phrase(
        "The sensor circled or twisted instead of swinging in one plane, so the period may be wrong. "
        "Hang it from two strings and release it gently."
    ),
}
