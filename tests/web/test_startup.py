"""A rehearsal that has fallen behind the screens would warm nothing, and say nothing."""

import pytest

from rip_web.app import startup


@pytest.mark.parametrize("taps", [startup.REHEARSAL, startup.ENCORE], ids=["rehearsal", "encore"])
def test_every_rehearsed_tap_is_taken(taps):
    for tap, frame in zip((*taps, "begin"), startup.rehearse(taps), strict=True):
        assert not frame.fault, tap
        assert "notice danger" not in (frame.html or ""), tap
        if isinstance(tap, str) and tap.startswith(("go?", "show?")):
            assert tap.split("=")[1].split("&")[0] in frame.fragment


def test_a_refused_tap_shows_as_that_test_expects():
    _, refused, _ = startup.rehearse(("sample", "run?is=Attack&target=999"))
    assert "notice danger" in refused.html
