"""The point masses of a Tracker project (.trk), as the table that Tracker itself would show."""

from xml.etree.ElementTree import Element

import numpy as np

from pendweb.formats.tables.headings import Heading
from pendweb.formats.tables.markup import elements
from pendweb.formats.tables.sheet import Column, Sheet, check_shape
from pendweb.formats.tables.units import PIXEL, SECOND, unit_named
from pendweb.records import Floats, Refusal

SIGNATURE = "org.opensourcephysics"


def read_tracker_project(xml: bytes) -> Sheet:
    objects = list(elements(xml, "object"))
    try:
        return _sheet(objects)
    except (ValueError, IndexError, OverflowError):
        raise Refusal("file-damaged") from None


def _sheet(objects: list[Element]) -> Sheet:
    def of_class(*endings: str) -> list[Element]:
        return [found for found in objects if found.get("class", "").endswith(endings)]

    masses = [(_text(mass, "name"), _by_frame(mass, "x", "y")) for mass in of_class(".PointMass")]
    masses = [(name, marks) for name, marks in masses if len(marks)]
    if not masses:
        raise Refusal("tracker-no-marks")
    frames = np.array(sorted({frame for _, marks in masses for frame in marks[:, 0]}))
    check_shape(len(frames), 1 + 2 * len(masses))
    clip = of_class(".VideoClip")[0]
    frame_ms = float(_text(of_class("ClipControl")[0], "delta_t"))
    time_ms = float(_text(clip, "starttime") or 0) + (frames - float(_text(clip, "startframe") or 0)) * frame_ms
    columns = [Column(1, Heading("t", "t", "", SECOND, "time"), time_ms / 1000)]
    axes = _by_frame(of_class(".ImageCoordSystem")[0], "xorigin", "yorigin", "angle", "xscale")
    unit = PIXEL if axes[0, 4] == 1 else unit_named(_text(objects[-1], "length_unit"))
    for name, marks in masses:
        x, y = np.full((2, len(frames)), np.nan)
        rows = np.searchsorted(frames, marks[:, 0])
        x[rows], y[rows] = _in_world(marks, axes)
        columns.append(Column(len(columns) + 1, Heading("x", "x", name, unit, "x"), x))
        columns.append(Column(len(columns) + 1, Heading("y", "y", name, unit, "y"), y))
    return Sheet(tuple(columns), source="tracker-project")


def _in_world(marks: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """From pixels with y down to the user's axes, which hold from the frame where they were last moved."""
    in_force = np.maximum(np.searchsorted(axes[:, 0], marks[:, 0], side="right") - 1, 0)
    _, origin_x, origin_y, angle_deg, pixels_per_unit = axes[in_force].T
    if not np.all(pixels_per_unit > 0):
        raise Refusal("file-damaged")
    position = (marks[:, 1] - origin_x) - 1j * (marks[:, 2] - origin_y)
    turned = position * np.exp(-1j * np.radians(angle_deg)) / pixels_per_unit
    return turned.real, turned.imag


def _text(owner: Element, name: str) -> str:
    return owner.findtext(f"property[@name='{name}']", "")


def _by_frame(owner: Element, *names: str) -> Floats:
    """One row for each frame that the object lists: the frame's number, then the named values."""
    rows = np.array(
        [
            [float(entry.get("name", "").strip("[]")), *(float(_text(entry[0], name)) for name in names)]
            for entry in owner.iterfind("property[@name='framedata']/property[object]")
        ]
    ).reshape(-1, 1 + len(names))
    return rows.compress(np.all(np.abs(rows) < 1e12, axis=1), axis=0)
