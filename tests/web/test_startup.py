"""A warm-up that has fallen behind the screens would warm nothing, and say nothing."""

import pytest

from rip_web.app import startup


@pytest.mark.parametrize(
    "taps", [startup.FIRST_TAPS, startup.SNAPSHOT_TAPS], ids=["first", "snapshot"]
)
def test_every_warm_up_tap_is_taken(taps):
    for tap, frame in zip((*taps, "begin"), startup.play_taps(taps), strict=True):
        assert not frame.fault, tap
        assert "notice danger" not in (frame.html or ""), tap
        if isinstance(tap, str) and tap.startswith(("go?", "show?")):
            assert tap.split("=")[1].split("&")[0] in frame.fragment


def test_a_refused_tap_shows_as_that_test_expects():
    _, refused, _ = startup.play_taps(("sample", "run?is=Attack&target=999"))
    assert "notice danger" in refused.html
