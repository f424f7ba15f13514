"""Runs Mosquitto as a relay for live play."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HOW_TO_GET = (
    "Install it with `sudo apt install mosquitto` or `brew install mosquitto`, "
    "or from mosquitto.org/download."
)
# Installers put it in these, which are often not on a user's PATH.
FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", r"C:\Program Files\mosquitto")
PATIENCE_SECONDS = 10
SETTINGS = """\
# Mosquitto 2.0 will not start with a WebSocket listener alone.
listener {plain} 127.0.0.1
listener {port} {host}
protocol websockets
socket_domain ipv4
allow_anonymous true
max_packet_size 262144
set_tcp_nodelay true
"""


class NoRelay(Exception):
    """Mosquitto is missing, or would not start."""


@contextmanager
def running(host: str, port: int) -> Iterator[int]:
    """Run a relay that takes WebSocket connections at this address, and keeps nothing on disk.

    Yields the port at which this machine alone may also connect without a WebSocket.
    """
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path=os.pathsep.join(FOLDERS))
    if program is None:
        raise NoRelay(f"Mosquitto is not installed. {HOW_TO_GET}")
    if _listening(port):
        raise NoRelay(f"Port {port} is in use.")
    plain = free_port()
    with tempfile.TemporaryDirectory(prefix="rip-relay-") as folder:
        settings, log = Path(folder, "mosquitto.conf"), Path(folder, "log")
        settings.write_text(SETTINGS.format(host=host, port=port, plain=plain), "utf-8")
        with (
            log.open("wb") as output,
            subprocess.Popen([program, "-c", settings], stdout=output, stderr=output) as process,
        ):
            try:
                deadline = time.monotonic() + PATIENCE_SECONDS
                while not _listening(port):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise NoRelay(f"Mosquitto did not start:\n{log.read_text('utf-8')}")
                    time.sleep(0.02)
                yield plain
            finally:
                process.kill()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
