"""The scripts, styles and fonts of live play. None is needed for the app to start."""

from rip_site import esbuild, npm, sources
from rip_site.assets import fonts, styles

FOLDER = "rip_site/live"
WORKERS = ("guest-worker.js", "host-worker.js")
ENTRIES = ("player.js", "player.css", *WORKERS)
BUNDLED = (npm.NOBLE_CIPHERS, npm.NOBLE_CURVES, npm.NOBLE_HASHES)
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "connect-src ws: wss:; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'; trusted-types dompurify worker"
)


def files() -> dict[str, bytes]:
    """By name. They keep their names, so a GM on an older build still finds them."""
    faces = fonts.fonts(fonts.FINER_RANGES)
    sheet = "".join(font.rule for font in faces).encode() + styles.players()
    scripts = sources.scripts(FOLDER, "rip_web/page")
    with_styles = scripts | {f"{FOLDER}/player.css": sheet}
    entries = [f"{FOLDER}/{name}" for name in ENTRIES]
    packages = (*BUNDLED, npm.DOMPURIFY, npm.IDIOMORPH)
    built = esbuild.bundled(with_styles, entries, "--external:*.woff2", packages=packages)
    mqtt = (npm.MQTT.fetch() / "dist/mqtt.min.js").read_bytes()
    return {
        **{font.name: font.content for font in faces},
        **built,
        **{name: b"\n;".join([mqtt, built[name]]) for name in WORKERS},
        **esbuild.bundled(scripts, [f"{FOLDER}/gm.js"], "--format=esm"),
    }
