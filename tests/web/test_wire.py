import json
import math

import numpy as np

from pendweb.lab.view import Picture, Rows, Text
from pendweb.web.wire import encode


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
