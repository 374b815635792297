import math

from pendweb.formats.tables import read_recording
from pendweb.lab.language import Language, use_language
from pendweb.lab.tables.summary import how_it_was_read
from tests.sentences import catalogue


def test_the_unit_of_an_angle_is_named_in_the_readers_language():
    rows = "".join(f"{row / 10},{10 * math.cos(row / 2):.2f}\n" for row in range(40))
    _, reading = read_recording("swing.csv", f"t (s),θ (deg)\n{rows}".encode())
    use_language(Language("es", ",", catalogue("es")["translations"]))
    assert how_it_was_read(reading)[-1] == "El ángulo es «θ (deg)», en grados."
