import json
import math
from types import SimpleNamespace

import numpy as np

from pendweb.lab.events import Event, FilePicked, Touched
from pendweb.lab.view import Picture, Rows, Text
from pendweb.web.wire import decode, encode, event_fields


def test_a_value_that_json_cannot_hold_becomes_null():
    text, _ = encode(Text("—", math.nan))
    assert json.loads(text) == {"kind": "Text", "text": "—", "value": None, "state": None}


def test_arrays_travel_beside_the_text_as_flat_doubles():
    text, arrays = encode({"x": np.arange(6, dtype=np.int32)[::2]})
    assert json.loads(text) == {"x": {"$array": 0}}
    assert arrays[0].tobytes() == np.array([0.0, 2.0, 4.0]).tobytes()


def test_a_picture_arrives_as_opaque_rgba():
    _, arrays = encode(Picture(np.array([[[1, 2, 3], [4, 5, 6]]], np.uint8)))
    assert arrays[0].tolist() == [1, 2, 3, 255, 4, 5, 6, 255]


def test_rows_keep_their_order_whatever_their_keys():
    text, _ = encode(Rows({"10": {}, "2": {}}))
    assert [key for key, _ in json.loads(text)["rows"]] == ["10", "2"]


def test_a_message_becomes_the_event_that_it_names_if_the_panel_has_a_handler_for_that():
    fields = event_fields({"control": "stage", "phase": "up", "point": [3, 4], "row": "", "now_s": 5}, None)
    assert decode("Touched", fields, {"Touched": Touched}) == Touched("stage", "up", (3, 4), now_s=5)
    assert decode("Touched", fields, {}) == Event(now_s=5)


def test_attached_bytes_become_data_or_a_frame():
    attached = SimpleNamespace(to_bytes=lambda: b"", assign_to=lambda pixels: np.put(pixels, range(24), range(24)))
    fields = event_fields({"control": "import", "name": "empty.csv"}, attached)
    assert FilePicked(**fields) == FilePicked("import", "empty.csv", b"")
    frame = event_fields({"picture": [0.5, 3, 2, 30, 20]}, attached)["frame"]
    assert (frame.time_s, frame.pixels.shape, frame.pixels[1, 0, 0]) == (0.5, (2, 3, 4), 12)
