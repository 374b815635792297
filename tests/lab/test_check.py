from pendweb.lab.check import CheckPanel, SampleStep, TrialCamera
from pendweb.lab.events import Fault
from pendweb.web.page.check_verdicts import judge


def test_the_sample_passes_its_trial_and_nothing_is_saved():
    panel, effects = CheckPanel(), []
    while not effects:
        effects += panel.handle(SampleStep())
    assert [effect.name for effect in effects] == ["check.note"]
    assert judge("sample", effects[0].arguments).level == "good"


def test_a_fault_ends_a_trial_as_a_failure():
    assert judge("sample", CheckPanel().handle(Fault())[0].arguments).level == "bad"


def test_a_camera_is_tried_at_the_trackers_size():
    assert CheckPanel().handle(TrialCamera(720, 1280))[0].arguments == {"width": 240, "height": 426}
