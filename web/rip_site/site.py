"""Puts the whole site together."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined

from rip_site import bundle, cache, esbuild, exports, licences, live_files, npm, output, sources
from rip_site.assets import fonts, sprite, styles
from rip_web.app.startup import first_paint

HERE = Path(__file__).parent
POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
WORKERS = ("snapshot-worker.js", "parts-worker.js")
# The JavaScript that is not preloaded: it is no module of the page's, or most visits do without it.
SCRIPTS = ("boot.js", "page.js", "xz.js", *WORKERS)
BOOT_MODULES = ("start.js", *WORKERS)
GMS_LIVE_FILES = ("live/gm.js", "live/host-worker.js")
PLUGINS = (
    "codemirror",
    "deprecations-manager",
    "donkey",
    "error",
    "py-editor",
    "py-game",
    "py-terminal",
)

_pages = Environment(
    loader=PackageLoader("rip_site", "page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_pages.globals["policy"] = POLICY


def build(out: Path, report: Callable[[str], object] = lambda _: None, relay_port: int = 0) -> None:
    """Write the site into `out`, telling `report` of each step.

    With `relay_port`, the app offers a relay at that port of the host that serves it.
    """
    output.check(out)
    npm.tool("node")
    for package in npm.PACKAGES:
        if not package.home.exists():
            report(f"Fetching {package}")
            package.fetch()
    report("Compiling Python and templates")
    library, app, markdown = bundle.archives()
    report("Writing the site")
    output.write(out, _files(library, app, markdown, relay_port))


def live() -> dict[str, bytes]:
    """The files of live play. The app stores the GM's offline, and `live-sw.js` the rest."""
    page = _render("live.html", policy=live_files.POLICY, shapes=sprite.essentials())
    files = {f"live/{name}": file for name, file in live_files.files().items()}
    files["live.html"] = page
    players = {path: file for path, file in files.items() if path not in GMS_LIVE_FILES}
    worker = _constants(VERSION=_version(players), FILES=list(players))
    return files | {"live-sw.js": worker + (HERE / "page/live-sw.js").read_bytes()}


def _files(
    library: bundle.Archive, app: bundle.Archive, markdown: bundle.Archive, relay_port: int
) -> dict[str, bytes]:
    """Every file by its path. Whatever lies under runtime/ or app/ is named after its content."""
    runtime_files, app_files = _runtime(), _app(app)
    live_play = live()
    root_files = _root() | {path: live_play[path] for path in GMS_LIVE_FILES}
    start_screen = first_paint()
    credited = {"works": licences.works(), "artists": licences.artists()}
    runtime = f"runtime/{_version(runtime_files)}/"
    library_path = f"runtime/library-{library.version}.bin"
    markdown_path = f"runtime/markdown-{markdown.version}.bin"
    build_id = cache.digest(
        runtime,
        library_path,
        markdown_path,
        start_screen,
        str(relay_port),
        repr(credited),
        _version(app_files),
        _version(root_files),
        _version(_read((HERE / "page").iterdir())),
        Path(__file__).read_bytes(),
    )
    folder = f"app/{build_id}/"

    def download(path: str, content: bytes) -> dict[str, object]:
        return {"path": f"../../{path}", "size": len(content)}

    known = {
        "BUILD": build_id,
        "RUNTIME": f"../../{runtime}",
        "LOCK": _empty_lock_file(),
        "WASM": download(f"{runtime}pyodide.asm.wasm", runtime_files["pyodide.asm.wasm"]),
        "LIBRARY": download(library_path, library.content),
        "MARKDOWN": download(markdown_path, markdown.content),
        "APP": download(f"{folder}app.bin", app.content),
    }
    for name in BOOT_MODULES:
        app_files[name] = _constants(SITE=known) + app_files[name]
    files = {
        **{runtime + name: content for name, content in runtime_files.items()},
        library_path: library.content,
        markdown_path: markdown.content,
        **{folder + name: content for name, content in app_files.items()},
        **root_files,
        "licences.html": _render("licences.html", app=folder, **credited),
    }
    worker = _constants(BUILD=build_id, FILES=list(files))
    scripts = (path for path in files if path.endswith(".js") and path not in GMS_LIVE_FILES)
    modules = [path for path in scripts if Path(path).name not in SCRIPTS]
    config = {"interpreter": f"./{folder}start.js", "plugins": [f"!{name}" for name in PLUGINS]}
    return (
        live_play
        | files
        | {
            ".nojekyll": b"",
            "404.html": _not_found(),
            "index.html": _render(
                "index.html",
                app=folder,
                modules=modules,
                fonts=[font.name for font in fonts.fonts({"latin": fonts.RANGES["latin"]})],
                config=config,
                start_screen=start_screen,
                relay_port=relay_port,
            ),
            "sw.js": worker + (HERE / "page/sw.js").read_bytes(),
        }
    )


def _runtime() -> dict[str, bytes]:
    pyodide, pyscript = npm.PYODIDE.fetch(), npm.PYSCRIPT.fetch() / "dist"
    wasm, script = exports.pruned(pyodide)
    return {
        "pyodide.asm.wasm": wasm,
        # Renamed because some hosts do not know that .mjs is JavaScript.
        "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),
        "pyodide.asm.js": _eager(script).encode(),
        # PyScript loads its error plugin even to turn it off.
        **_read([*pyscript.glob("core*.js"), *pyscript.glob("error-*.js")]),
    }


def _eager(script: str) -> str:
    """In brackets, its one huge function is compiled as it arrives, off the main thread."""
    function, _, _ = script.rpartition("export default")
    return f"export default ({function});"


def _empty_lock_file() -> dict[str, object]:
    """Pyodide's list of packages to install, without the packages: the site installs none."""
    lock = json.loads((npm.PYODIDE.fetch() / "pyodide-lock.json").read_bytes())
    return {"info": lock["info"], "packages": {}}


def _app(archive: bundle.Archive) -> dict[str, bytes]:
    faces = fonts.fonts()
    rules = "".join(font.rule for font in faces).encode()
    return {
        **_boot(),
        "app.bin": archive.content,
        "xz.js": _xz(),
        **{font.name: font.content for font in faces},
        "style.css": rules
        + esbuild.bundled({"style.css": styles.app()}, ["style.css"])["style.css"],
        "pages.css": rules + styles.pages(),
        "page.js": sprite.script() + _page_script(),
    }


def _page_script() -> bytes:
    """A classic script, so that it shows the last screen before the first paint."""
    modules, entries = sources.scripts("rip_web/page"), ["rip_web/page/main.js"]
    return esbuild.bundled(modules, entries, packages=[npm.IDIOMORPH])["main.js"]


def _boot() -> dict[str, bytes]:
    """In few files, since each one costs a start some milliseconds."""
    modules = _read((HERE / "boot").glob("*.js"))
    options = ("--format=esm", "--external:./xz.js")
    return {"boot.js": modules["boot.js"], **esbuild.bundled(modules, BOOT_MODULES, *options)}


def _xz() -> bytes:
    """What unpacks the archives, turned from CommonJS into a module."""
    script = (npm.XZ.fetch() / "dist/package/xz-decompress.min.js").read_bytes()
    before = b"const exports = {}, module = {}, require = () => {};"
    return b"\n".join([before, script, b"export const { XzReadableStream } = module.exports;"])


def _root() -> dict[str, bytes]:
    return {
        **{f"icons/{name}": icon for name, icon in _read((HERE / "icons").iterdir()).items()},
        **_read([HERE / "page/manifest.webmanifest"]),
    }


def _not_found() -> bytes:
    """It is shown at any depth of path, so it holds its own styles, allowed by their hash."""
    style = styles.pages()
    sha256 = base64.b64encode(hashlib.sha256(style).digest()).decode()
    return _render(
        "404.html",
        style=style.decode(),
        policy=f"{POLICY}; style-src 'sha256-{sha256}'",
        tombstone=tostring(sprite.tombstone(), "unicode"),
    )


def _read(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(paths)}


def _version(files: Mapping[str, bytes]) -> str:
    return cache.digest(*files.keys(), *files.values())


def _constants(**values: object) -> bytes:
    lines = (f"const {name} = {json.dumps(value)};\n" for name, value in values.items())
    return "".join(lines).encode()


def _render(template: str, **values: object) -> bytes:
    return _pages.get_template(template).render(values).encode()
