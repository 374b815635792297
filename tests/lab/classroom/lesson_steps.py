"""What a teacher and the groups do, and what a camera sees of a phone."""

import math

import cv2
import numpy as np

from pendweb.lab.classroom.panel import SiteKnown
from pendweb.lab.events import Opened
from tests.lab.device import Device
from tests.lab.notebook.series_steps import add_row, fill

SITE = "https://school.example/pendweb/"
G_M_S2 = 9.79
LENGTHS_CM = (20, 35, 50, 65, 80, 100)


def ten_swings_s(length_cm, g_m_s2=G_M_S2):
    return 10 * math.tau * math.sqrt(length_cm / 100 / g_m_s2)


def opened(link="", tab=None):
    tab = tab or Device().open_tab()
    return tab.classroom.send(Opened(link.partition("?")[2]), SiteKnown(SITE)).settle()


def teacher_with(hides=True, **typed):
    return fill(opened(), "task", typed).tick("task-hides", hides).press("task-make")


def group_with(task_link, name, lengths_cm=LENGTHS_CM, g_m_s2=G_M_S2):
    group = opened(task_link).press("join").type("group", name)
    for length_cm in lengths_cm:
        add_row(group.tab.notebook, length=length_cm, times=f"{ten_swings_s(length_cm, g_m_s2):.2f}")
    return group


def handed_in(group):
    return group.press("hand-in")["link"].text


def pasted(teacher, *links):
    return teacher.type("links", "\n".join(links)).press("links-read")


def pooled(teacher):
    """The number of rows of each group."""
    return {name: int(count) for _, name, count, *_ in teacher["pool-groups"].rows} if "pool" in teacher else {}


def photographed(code, turn_deg=12, tilt_deg=20, blur_px=1.0, size_px=(960, 540), seed=0):
    """A screen that is turned and tilted, out of focus, dim and noisy, as RGB."""
    (width, height), grey = size_px, cv2.resize(code[..., 0], (900, 900), interpolation=cv2.INTER_NEAREST)
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    tilt = math.radians(tilt_deg)
    seen = (square[:, 0] * math.cos(tilt) + 1j * square[:, 1]) / (1 + square[:, 0] * math.sin(tilt) / 5)
    seen = complex(width, height) / 2 + 0.38 * height * seen * np.exp(1j * math.radians(turn_deg))
    view = cv2.getPerspectiveTransform(450 * (square + 1), np.column_stack([seen.real, seen.imag]).astype(np.float32))
    picture = cv2.warpPerspective(cv2.blur(grey, (2, 2)), view, size_px, borderValue=70)
    picture = (
        35
        + 0.7 * cv2.GaussianBlur(picture, (0, 0), blur_px)
        + np.random.default_rng(seed).normal(0, 3, (height, width))
    )
    return np.repeat(np.clip(picture, 0, 255).astype(np.uint8)[..., None], 3, axis=2)
