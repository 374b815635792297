"""One swing, written out in the ways that programs and people write tables."""

import io
import math
import zipfile

import numpy as np
import openpyxl

PERIOD_S = 1.3
TIME_S = np.round(np.arange(120) / 25, 2)
ANGLE_RAD = math.radians(20) * np.cos(math.tau * TIME_S / PERIOD_S)
X_M, Y_UP_M = 0.42 * np.sin(ANGLE_RAD), -0.42 * np.cos(ANGLE_RAD)


def text(header, *columns, separator=",", mark=".", digits=".6f", end="\n"):
    lines = [separator.join(_cell(value, digits, mark) for value in row) for row in zip(*columns, strict=True)]
    return "".join(line + end for line in ([header] if header else []) + lines)


def _cell(value, digits, mark):
    return value if isinstance(value, str) else format(value, digits).replace(".", mark)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(list(row))
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def open_document(rows, repeated=1):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    body = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="Data">{body}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


def tracker_project(frames, x_px, y_px, *, frame_ms, axes_deg=0.0, prolog=""):
    """A project whose origin is at (300, 100) and whose scale is 500 pixels a metre."""

    def described(kind, **values):
        listed = "".join(f'<property name="{name}">{value}</property>' for name, value in values.items())
        return f'<object class="org.opensourcephysics.{kind}">{listed}</object>'

    def by_frame(numbers, objects):
        return "".join(f'<property name="[{n}]">{found}</property>' for n, found in zip(numbers, objects, strict=True))

    marks = [described("PointMass$FrameData", x=x, y=y) for x, y in zip(x_px, y_px, strict=True)]
    axes = described("ImageCoordSystem$FrameData", xorigin=300, yorigin=100, angle=axes_deg, xscale=500)
    project = described(
        "TrackerPanel",
        videoclip=described("VideoClip", startframe=frames[0], stepsize=frames[1] - frames[0], starttime=0),
        clipcontrol=described("StepperClipControl", delta_t=frame_ms),
        coords=described("ImageCoordSystem", framedata=by_frame([0], [axes])),
        length_unit="m",
        tracks=described("PointMass", name="bob", framedata=by_frame(frames, marks)),
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>{prolog}{project}'.encode()
