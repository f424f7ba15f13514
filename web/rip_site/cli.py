"""The `rip-table` command."""

import argparse
import contextlib
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rip_site import BuildError, site
from rip_site.serving import mosquitto
from rip_site.serving.server import Server

say = partial(print, flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "build":
            began = time.monotonic()
            site.build(options.out, say)
            say(f"Built {options.out} in {time.monotonic() - began:.1f} s")
        else:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as on Ctrl+C.
            with contextlib.suppress(KeyboardInterrupt):
                _serve(options.port, lan=options.lan)
    except (BuildError, OSError) as error:
        sys.exit(f"rip-table: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rip-table", description="Build or serve RIP Table.")
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="write the static site into a folder")
    build.add_argument(
        "--out", type=Path, default=Path("site"), metavar="DIR", help="the folder (default: site)"
    )
    serve = commands.add_parser("serve", help="build the site and serve it on this machine")
    serve.add_argument("--port", type=int, default=8000, help="0 for any free one (default: 8000)")
    serve.add_argument(
        "--lan", action="store_true", help="serve your whole network too, with a relay"
    )
    return parser


def _serve(port: int, *, lan: bool) -> None:
    host = "0.0.0.0" if lan else "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="rip-table-") as folder:
        try:
            server = Server(Path(folder), host, port)
        except (OSError, OverflowError) as error:
            raise BuildError(f"Cannot serve on port {port}: {error}. Try another port.") from None
        with server, contextlib.ExitStack() as stack:
            relay_port = start_relay(stack, host, server.server_port + 1) if lan else 0
            site.build(server.root, say, relay_port)
            say(f"RIP Table is at {server.url} (Ctrl+C stops it)")
            name = socket.gethostname().partition(".")[0]
            if lan:
                say(
                    f"On your network, open http://{name}.local:{server.server_port}/ "
                    "or the same port at this machine's IP address."
                )
            if relay_port:
                say(f"Invite players offers the relay at ws://{name}.local:{relay_port}")
            threading.Thread(target=server.prepare_brotli, daemon=True).start()
            server.serve_forever()


def start_relay(stack: contextlib.ExitStack, host: str, port: int) -> int:
    """Start a relay that lasts as long as `stack`. Returns its port, or 0 if it cannot start."""
    try:
        stack.enter_context(mosquitto.running(host, port))
    except (mosquitto.NoRelay, OverflowError) as reason:
        say(f"Serving without a relay for live play. {reason}")
        return 0
    return port
