import pytest

from tests.lab.measure.rig import use_known_tracker


@pytest.fixture
def known_tracker(monkeypatch):
    use_known_tracker(monkeypatch)
