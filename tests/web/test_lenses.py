import pytest

from pendweb.web.page.lenses import Lens, in_order, preferred

SAMSUNG = ["camera2 1, facing front", "camera2 3, facing front", "camera2 2, facing back", "camera2 0, facing back"]
IPHONE = ["Câmera Frontal", "Câmera Traseira", "Câmera Ultra-Angular Traseira"]


def lenses(labels):
    return [Lens(f"id{place}", label) for place, label in enumerate(labels)]


def labels_of(some):
    return [lens.label for lens in some]


@pytest.mark.parametrize(
    ("labels", "main"),
    [
        (SAMSUNG, "camera2 0, facing back"),
        (["camera 10, facing back", "camera 0, facing front", "camera 2, facing back"], "camera 2, facing back"),
        (["Camera 1, Facing front, Orientation 270", "Camera 0, Facing back, Orientation 90"], "Camera 0, Facing back"),
    ],
)
def test_androids_main_lens_is_the_rear_one_with_the_lowest_number(labels, main):
    (first,) = preferred(lenses(labels), None)
    assert first.label.startswith(main)


@pytest.mark.parametrize("labels", [IPHONE, ["", ""], []])
def test_elsewhere_the_browser_chooses_and_its_order_is_kept(labels):
    assert preferred(lenses(labels), None) == []
    assert labels_of(in_order(lenses(labels))) == labels


def test_a_remembered_lens_goes_before_the_main_one_and_a_missing_one_is_passed_over():
    assert labels_of(preferred(lenses(SAMSUNG), Lens("id2", SAMSUNG[2]))) == SAMSUNG[2:]
    assert labels_of(preferred(lenses(SAMSUNG), Lens("id3", SAMSUNG[3]))) == SAMSUNG[3:]
    assert labels_of(preferred(lenses(SAMSUNG), Lens("gone", "USB camera"))) == SAMSUNG[3:]


def test_a_lens_is_known_again_by_its_id_or_else_by_its_label():
    assert preferred(lenses(["Webcam", "Webcam"]), Lens("id1", "Webcam"))[0].device_id == "id1"
    assert labels_of(preferred(lenses(IPHONE), Lens("of the last visit", IPHONE[2]))) == IPHONE[2:]


def test_a_webcams_name_loses_its_usb_number():
    assert Lens("id", "HD Webcam (rear) (04f2:b6dd)").plain_label() == "HD Webcam (rear)"
