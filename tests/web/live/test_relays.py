import pytest

from rip_core.rules import Refusal
from rip_web.screens.sharing import relays
from tests.web.live.phones import LiveTab
from tests.web.tab import fields_of

SECURE, HOME = "https://example.org/rip/", "http://den.local:8000/"


@pytest.mark.parametrize(
    ("typed", "page", "address"),
    [
        (" WSS://Relay.Example.org/MQTT\u200b\n", SECURE, "wss://relay.example.org/MQTT"),
        ("<relay.example.org:8084/mqtt>", SECURE, "wss://relay.example.org:8084/mqtt"),
        ("ｒｅｌａｙ.example.org.", SECURE, "wss://relay.example.org"),
        ("https://me:word@relay.example.org", SECURE, "wss://me:word@relay.example.org"),
        ("ws://localhost:9001", SECURE, "ws://localhost:9001"),
        ("192.168.1.5:8001", HOME, "ws://192.168.1.5:8001"),
        ("a.org, B.org;wss://a.org\n c.org,", SECURE, "wss://a.org wss://b.org wss://c.org"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, page, address):
    assert relays.understood(typed, page) == address


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "two words",
        "mqtt://example.org",
        "ws://example.org",
        "a:99999",
        "javascript:x",
        "a.b c.d e.f g.h i.j",
    ],
)
def test_an_address_that_cannot_work_is_refused_beside_its_field(typed):
    with pytest.raises(Refusal) as refusal:
        relays.understood(typed, SECURE)
    tab = LiveTab()
    tab.send("sample")
    tab.send("go-live")
    assert tab.submit(relay=typed).live is None
    assert refusal.value.reason in tab.page.text


def test_the_relay_of_the_home_network_is_offered_first():
    assert relays.on_this_network(HOME, 8001) == "ws://den.local:8001"
    tab = LiveTab()
    tab.send("sample")
    tab.send("go-live")
    assert "this network" not in tab.page.text
    tab.session.relay_port = 8001
    tab.send("go-live")
    assert tab.page.text.index("Use this network") < tab.page.text.index("Use the public relays")


def test_nothing_is_contacted_until_the_gm_agrees_and_then_all_the_public_relays_are():
    tab = LiveTab()
    tab.send("sample")
    assert tab.send("go-live").live is None
    assert "cannot read or change the game" in " ".join(tab.page.text.split())
    (agree,) = (c for c in tab.page.controls if "emqx" in c.get("data-do", ""))
    assert tab.send(agree["data-do"], **fields_of(agree["form"])).live["relay"] == relays.PUBLIC
    assert len(relays.PUBLIC.split()) == 3
    assert len(relays.PUBLIC) <= relays.LONGEST
    assert "Connecting to the relays" in tab.page.text
