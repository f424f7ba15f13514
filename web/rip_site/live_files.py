"""The scripts, styles and fonts of live play. None is needed for the app to start."""

import re

from rip_site import BuildError, esbuild, npm, sources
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

# MQTT.js's bundle is mostly stand-ins for Node. These edits unwrap it and cut the calls to what we
# never use, so that esbuild can leave that out. The tests run the result against Mosquitto.
MQTT_EDITS = {
    r"var mqtt = \(\(\) => \{": "",
    r"return require_index\(\);\n\}\)\(\);": "globalThis.mqtt = require_index();",
    r"= (?=__commonJS\(|__esm\()": "= /* @__PURE__ */ ",
    # Node's parser of addresses: connection.js gives the parts.
    r"\(init_url\(\), __toCommonJS\(url_exports\)\)": "{}",
    r"__export\(url_exports, ": "void (",
    # Timers in a worker of their own, other transports, and other ways to number messages.
    r"require_(bundle4|tcp|tls|wx|ali|unique_message_id_provider)\(\)": "({})",
    # Topic aliases. One is made if the relay allows them, and is never used.
    r"require_topic_alias_send\(\)": "class {}",
    # The conveniences of Node's streams.
    r"require_operators\(\)": "{ streamReturningOperators: {}, promiseReturningOperators: {} }",
    r"require_pipeline\(\)": "{ pipeline() {} }",
    r"require_(compose|duplexify|from|passthrough|promises|string_decoder)\(\)": "({})",
    # The debugging log.
    r"require_browser3\(\)": "(() => () => {})",
}


def mqtt() -> bytes:
    """A script that sets the global `mqtt` to the part of MQTT.js that live play uses."""
    script = (npm.MQTT.fetch() / "dist/mqtt.js").read_text("utf-8")
    for pattern, replacement in MQTT_EDITS.items():
        script, count = re.subn(pattern, replacement, script)
        if not count:
            raise BuildError(f"MQTT.js no longer has {pattern}. See rip_site/live_files.py.")
    return esbuild.bundled({"mqtt.js": script.encode()}, ["mqtt.js"])["mqtt.js"]


def files() -> dict[str, bytes]:
    """By name. They keep their names, so a GM on an older build still finds them."""
    faces = fonts.fonts(fonts.FINER_RANGES)
    sheet = "".join(font.rule for font in faces).encode() + styles.players()
    scripts = sources.scripts(FOLDER, "rip_web/page")
    with_styles = scripts | {f"{FOLDER}/player.css": sheet}
    entries = [f"{FOLDER}/{name}" for name in ENTRIES]
    packages = (*BUNDLED, npm.DOMPURIFY, npm.IDIOMORPH)
    built = esbuild.bundled(with_styles, entries, "--external:*.woff2", packages=packages)
    client = mqtt()
    return {
        **{font.name: font.content for font in faces},
        **built,
        **{name: b"\n;".join([client, built[name]]) for name in WORKERS},
        **esbuild.bundled(scripts, [f"{FOLDER}/gm.js"], "--format=esm"),
    }
