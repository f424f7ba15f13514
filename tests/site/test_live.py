"""The protocol of live play, and the relay of a home network."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

from rip_site import cli, live_files, npm, sources
from rip_site.serving import mosquitto
from tests.browser.live_table import Relay


def run_beside_the_scripts(name, tmp_path, **settings):
    """Run a file of Node tests in a folder that also has the scripts of live play."""
    folder = shutil.copytree(sources.folder("rip_site") / "live", tmp_path / "live")
    for package in live_files.BUNDLED:
        shutil.copytree(package.fetch(), folder / "node_modules" / package.name)
    (folder / "package.json").write_text('{"type": "module"}')
    for script in (name, "relay_proxy.mjs"):
        shutil.copy(Path(__file__).with_name(script), folder)
    command = [npm.tool("node"), "--experimental-websocket", folder / name]
    environment = os.environ | {key: str(value) for key, value in settings.items()}
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, timeout=180, env=environment
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_protocol_stands_up_to_a_hostile_relay_and_hostile_players(tmp_path):
    run_beside_the_scripts("live_protocol.mjs", tmp_path)


def test_live_is_true_through_a_mosquitto_that_drops_delays_and_limits(tmp_path):
    script = tmp_path / "mqtt.js"
    script.write_bytes(live_files.mqtt())
    with Relay() as relay, Relay() as spare:
        run_beside_the_scripts(
            "live_relay.mjs",
            tmp_path,
            RELAY_PORT=relay.port,
            SPARE_PORT=spare.port,
            MQTT_SCRIPT=script,
            FORMAT_2_LINK=Path(__file__).parents[1] / "fixtures/format-2/live.json",
        )


def test_without_mosquitto_it_says_how_to_get_it_and_goes_on(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(mosquitto, "FOLDERS", ())
    assert cli.start_relay(ExitStack(), "127.0.0.1", mosquitto.free_port()) == 0
    assert "apt install mosquitto" in capsys.readouterr().out


def test_the_relay_lasts_as_long_as_the_server_and_a_port_in_use_is_named(capsys):
    port = mosquitto.free_port()
    with ExitStack() as stack:
        assert cli.start_relay(stack, "127.0.0.1", port) == port
        assert cli.start_relay(stack, "127.0.0.1", port) == 0
    assert f"Port {port} is in use" in capsys.readouterr().out
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", port))
