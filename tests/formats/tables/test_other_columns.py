from pendweb.formats.tables import read_sheet
from pendweb.formats.tables.series.timings import series_in


def others(text):
    reading = series_in(read_sheet("class.csv", text.encode()))
    return reading, {column.label: column for column in reading.other_columns}


def test_a_class_sheet_keeps_its_groups_and_their_own_g():
    reading, columns = others(
        "group,length (cm),period (s),our g\nRed,20,0.90,9.75\nBlue,35,,9.9\nGreen,50,1.42,9.79\n,80,1.79,\n"
    )
    assert columns["group"].cells == ("Red", "Green", None)
    assert columns["our g"].cells == (9.75, 9.79, None)
    assert [timing.mass_kg for timing in reading.timings] == [None] * 3


def test_signs_and_stated_uncertainties_are_kept():
    _, columns = others("angle (rad),period (s),angle error,period error\n-1,1.5,0.04,0.03\n0.2,1.42,0.05,0.03\n")
    assert list(columns) == ["angle (rad)", "angle error"]
    assert columns["angle (rad)"].cells == (-1, 0.2)
    assert columns["angle error"].uncertainty_of == "angle (rad)"
