"""The relays on offer, and the address of any other."""

import re
from typing import NamedTuple
from unicodedata import category, normalize

from rip_core.rules import Refusal

LONGEST = 140  # so that no run of the link passes 300 characters
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[a-z]+)://)?(?P<login>[\w.~%:-]+@)?"
    r"(?P<host>[a-z\d-]+(?:\.[a-z\d-]+)*|\[[\da-f:]+\])(?::(?P<port>\d{1,5}))?(?P<path>/[!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


class Relay(NamedTuple):
    name: str
    address: str


PUBLIC = (
    Relay("EMQX", "wss://broker.emqx.io:8084/mqtt"),
    Relay("HiveMQ", "wss://broker.hivemq.com:8884/mqtt"),
    Relay("Eclipse Mosquitto", "wss://test.mosquitto.org:8081/mqtt"),
)


def host_of(address: str) -> str:
    found = _ADDRESS.match(address)
    return found["host"].lower() if found else ""


def is_this_device(address: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|\[::1\]", host_of(address)))


def on_offer(page: str, home_port: int) -> tuple[Relay, ...]:
    home = Relay("This network", f"ws://{host_of(page)}:{home_port}")
    return (home, *PUBLIC) if home_port else PUBLIC


def understood(typed: str, page: str) -> str:
    """Turn what the GM typed into a relay's address. Refused if `page` could not reach it."""
    text = "".join(c for c in normalize("NFKC", typed) if category(c) != "Cf")
    found = _ADDRESS.fullmatch(text.strip().strip("<>\"'“”‘’").removesuffix("."))
    if not found or int(found["port"] or 0) > 65_535:
        raise Refusal("Pick a relay, or type an address such as wss://relay.example.org/mqtt.")
    needs_tls = page.startswith("https:") and not is_this_device(found[0])
    scheme = _SCHEMES.get((found["scheme"] or ("wss" if needs_tls else "ws")).lower())
    if scheme is None:
        raise Refusal("A browser needs the relay’s WebSocket address, which starts with wss://.")
    if needs_tls and scheme == "ws":
        raise Refusal("This page came over HTTPS, so it may only use a relay at a wss:// address.")
    port = f":{found['port']}" if found["port"] else ""
    return f"{scheme}://{found['login'] or ''}{found['host'].lower()}{port}{found['path'] or ''}"
