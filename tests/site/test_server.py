import gzip
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import brotli
import pytest

from tests.browser.driving import Host


@pytest.fixture
def server(tmp_path):
    (tmp_path / "outside.html").write_text("outside")
    root = tmp_path / "site"
    (root / "runtime").mkdir(parents=True)
    for name in ("index.html", "404.html", "runtime/a.wasm", "runtime/a.bin"):
        (root / name).write_text(name)
    server = Host(root, prefix="/rip/")
    with server.in_background():
        yield server


def get(server, path, method="GET", **headers):
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def test_it_listens_on_loopback_only(server):
    assert server.server_address[0] == "127.0.0.1"


def test_the_page_is_asked_for_afresh_and_the_runtime_is_kept(server):
    page, body = get(server, "/rip/?from=chat")
    assert (body, page.headers["Cache-Control"]) == (b"index.html", "no-cache")
    assert "immutable" in get(server, "/rip/runtime/a.bin", "HEAD")[0].headers["Cache-Control"]


def test_wasm_has_its_type_and_is_gzipped_but_an_archive_is_not(server):
    accept = {"Accept-Encoding": "gzip"}
    wasm, body = get(server, "/rip/runtime/a.wasm", **accept)
    assert wasm.headers["Content-Type"] == "application/wasm"
    assert gzip.decompress(body) == b"runtime/a.wasm"
    assert get(server, "/rip/runtime/a.bin", **accept)[1] == b"runtime/a.bin"


def test_brotli_goes_once_it_is_ready_to_those_who_accept_it_and_never_stale(server):
    def encoded(accepted):
        response, body = get(server, "/rip/", **{"Accept-Encoding": accepted})
        return response.headers["Content-Encoding"], body

    assert encoded("gzip, br")[0] == "gzip"
    server.prepare_brotli()
    encoding, body = encoded("gzip, br")
    assert (encoding, brotli.decompress(body)) == ("br", b"index.html")
    assert encoded("gzip, deflate")[0] == "gzip"
    assert encoded("identity") == (None, b"index.html")
    (server.root / "index.html").write_text("edited")
    assert gzip.decompress(encoded("gzip, br")[1]) == b"edited"


@pytest.mark.parametrize(
    "path",
    ["/", "/rip/nothing", "/rip/runtime", "/rip/../outside.html", "/rip/%00", "/rip/" + "x" * 300],
)
def test_anything_but_a_file_of_the_site_gets_the_404_page(server, path):
    response, body = get(server, path)
    assert (response.status, body) == (404, b"404.html")


def test_a_port_in_use_is_named(server):
    command = [Path(sys.executable).with_name("rip-table"), "serve", f"--port={server.server_port}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert f"Cannot serve on port {server.server_port}" in done.stderr
