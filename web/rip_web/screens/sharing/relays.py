"""The relays on offer, and the address of any other. Several are written with spaces between."""

import re
from unicodedata import category, normalize

from rip_core.rules import Refusal

LONGEST = 140  # so that no run of the link passes 300 characters, and phones can scan its code
MOST = 4  # in one link
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[a-z]+)://)?(?P<login>[\w.~%:-]+@)?"
    r"(?P<host>[a-z\d-]+(?:\.[a-z\d-]+)*|\[[\da-f:]+\])(?::(?P<port>\d{1,5}))?(?P<path>/[!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}
_NOT_AN_ADDRESS = "Type an address such as wss://relay.example.org/mqtt, or use the public relays."
PUBLIC = (
    "wss://broker.emqx.io:8084/mqtt "
    "wss://broker.hivemq.com:8884/mqtt "
    "wss://test.mosquitto.org:8081/mqtt"
)


def host_of(address: str) -> str:
    found = _ADDRESS.match(address)
    return found["host"].lower() if found else ""


def is_this_device(address: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|\[::1\]", host_of(address)))


def named(relays: str) -> str:
    """What to call one relay or several in a sentence."""
    return "the relays" if " " in relays else host_of(relays)


def on_this_network(page: str, port: int) -> str:
    """The address of the relay on the host that serves the page. Empty if it has none."""
    return f"ws://{host_of(page)}:{port}" if port else ""


def understood(typed: str, page: str) -> str:
    """Turn what the GM typed into relays' addresses. Refused if `page` could not reach one."""
    text = "".join(c for c in normalize("NFKC", typed) if category(c) != "Cf")
    words = re.split(r"[\s,;]+", text.strip().strip(",;"))
    # Among several, a bare word is more likely a slip than a host.
    if len(words) > 1 and not all("." in word or ":" in word for word in words):
        raise Refusal(_NOT_AN_ADDRESS)
    addresses = dict.fromkeys(_address(word, page) for word in words)
    if len(addresses) > MOST:
        raise Refusal(f"A link can name {MOST} relays at most.")
    return " ".join(addresses)


def _address(text: str, page: str) -> str:
    found = _ADDRESS.fullmatch(text.strip("<>\"'“”‘’").removesuffix("."))
    if not found or int(found["port"] or 0) > 65_535:
        raise Refusal(_NOT_AN_ADDRESS)
    needs_tls = page.startswith("https:") and not is_this_device(found[0])
    scheme = _SCHEMES.get((found["scheme"] or ("wss" if needs_tls else "ws")).lower())
    if scheme is None:
        raise Refusal("A browser needs the relay’s WebSocket address, which starts with wss://.")
    if needs_tls and scheme == "ws":
        raise Refusal("This page came over HTTPS, so it may only use a relay at a wss:// address.")
    port = f":{found['port']}" if found["port"] else ""
    return f"{scheme}://{found['login'] or ''}{found['host'].lower()}{port}{found['path'] or ''}"
