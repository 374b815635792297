"""A whole lesson: a teacher's laptop, and ten groups that each have a browser profile of their own."""

import csv

import cv2
import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.e2e.driver import PHONE, control, downloaded, drop_file, part, settled, value_of
from tests.lab.classroom.lesson_steps import G_M_S2, LENGTHS_CM, photographed, ten_swings_s

NAMES = [f"Group {number}" for number in range(1, 10)] + ["<img src=x> Zoë"]


def write_camera(path, pictures):
    """Each stays for a second, as a film that Chromium's fake camera plays round and round."""
    height, width, _ = pictures[0].shape
    frames = (b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420).tobytes() for picture in pictures)
    path.write_bytes(f"YUV4MPEG2 W{width} H{height} F2:1 Ip A1:1 C420\n".encode() + b"".join(2 * it for it in frames))


def code_on_screen(page):
    return cv2.imdecode(np.frombuffer(page.locator(".qr:visible").screenshot(), np.uint8), cv2.IMREAD_COLOR)


def do_the_task(page, name, lengths_cm):
    control(page, "join").click()
    control(page, "group").fill(name)
    control(page, "answer").fill("9,8")
    control(page, "go-notebook").click()
    expect(part(page, "series-choice")).to_be_visible()
    for length_cm in lengths_cm:
        control(page, "timing-length").fill(str(length_cm))
        control(page, "timing-times").fill(f"{ten_swings_s(length_cm):.2f}")
        control(page, "timing-add").click()
        expect(control(page, "timing-times")).to_have_value("")
    expect(part(page, "series-g")).to_be_hidden()
    page.locator(".task-banner").click()
    control(page, "hand-in").click()
    expect(page.locator(".qr:visible")).to_be_visible()
    return page.locator("[data-view=link]:visible").input_value()


def test_ten_groups_get_the_task_and_hand_in_by_code_link_and_file(open_page, tmp_path):
    write_camera(camera := tmp_path / "phones.y4m", [np.zeros((540, 960, 3), np.uint8)])
    teacher = open_page("class", camera_film=camera)
    control(teacher, "task-make").click()
    task_link = cv2.QRCodeDetectorAruco().detectAndDecode(code_on_screen(teacher))[0]
    assert task_link == teacher.locator("[data-view=link]:visible").input_value()

    links, pictures, files, measured = [], [], [], []
    for at, name in enumerate(NAMES):
        group = open_page(task_link.partition("#")[2], **PHONE)
        lengths_cm = [length_cm + at for length_cm in LENGTHS_CM]
        measured += [(name, length_cm) for length_cm in lengths_cm]
        links.append(do_the_task(group, name, lengths_cm))
        if at < 4:
            pictures.append(photographed(code_on_screen(group), turn_deg=25 - 15 * at, seed=at))
        elif at >= 8:
            files.append(downloaded(group, control(group, "hand-in-file")).read_text(encoding="utf-8"))
        group.context.close()

    write_camera(camera, pictures)
    teacher.locator("#scan-on").click()
    expect(part(teacher, "arrival-text")).to_have_count(4)
    teacher.locator("#scan-off").click()
    control(teacher, "links").fill("\n".join(links[3:7]))
    control(teacher, "links-read").click()
    drop_file(teacher, "results.txt", files[0].encode())
    control(teacher, "results-file").set_input_files({"name": "z.txt", "mimeType": "", "buffer": files[1].encode()})
    teacher.goto(links[7])
    expect(part(teacher, "arrival-text")).to_have_count(10)
    control(teacher, "arrivals-add").click()
    expect(part(teacher, "pool-count")).to_have_text("Groups: 10. Rows: 60.")
    control(teacher, "links").fill("\n".join(links))
    control(teacher, "links-read").click()
    settled(teacher)
    expect(part(teacher, "tray")).to_be_hidden()

    later = open_page("class", context=teacher.context)
    expect(part(later, "pool-count")).to_have_text("Groups: 10. Rows: 60.")
    assert value_of(later, "pool-answer") == approx(G_M_S2, abs=0.005)
    rows = csv.DictReader(downloaded(later, control(later, "class-csv")).read_text(encoding="utf-8-sig").splitlines())
    assert sorted((row["Group"], round(100 * float(row["length_m"]))) for row in rows) == sorted(measured)
    assert later.locator("[data-panel=class] img").count() == 0
