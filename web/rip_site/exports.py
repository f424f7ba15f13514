"""Takes out of Pyodide the exports that only compiled packages would use: the site loads none.

There are some 8,000. Each is downloaded three times over, and linked at every start.
"""

import io
import re
from pathlib import Path

from rip_site import BuildError

EXPORT_SECTION = 7
# Where Emscripten declares a variable for each export, and then fills them all in.
BINDINGS = re.compile(r"var ([\w,]+);function assignWasmExports\(wasmExports\)\{([^}]+)\}")


def pruned(pyodide: Path) -> tuple[bytes, str]:
    """The wasm and its script, with only the exports that the script or its loader names."""
    wasm = (pyodide / "pyodide.asm.wasm").read_bytes()
    script = (pyodide / "pyodide.asm.mjs").read_text("utf-8")
    loader = (pyodide / "pyodide.mjs").read_text("utf-8")
    found = BINDINGS.search(script)
    if not found:
        raise BuildError("This Pyodide binds its exports in a new way: see rip_site/exports.py.")
    before, after = script[: found.start()], script[found.end() :]
    words = set(re.findall(r"\w+", f"{before} {after} {loader}"))
    used = words | {word.removeprefix("_") for word in words}

    bindings = [line for line in found[2].split(";") if line.split('"')[-2] in used]
    bound = set(re.findall(r"(\w+)=", ";".join(bindings)))
    variables = [name for name in found[1].split(",") if name in bound]
    block = f"var {','.join(variables)};function assignWasmExports(wasmExports)"
    return _exporting(wasm, used), f"{before}{block}{{{';'.join(bindings)}}}{after}"


def _exporting(wasm: bytes, names: set[str]) -> bytes:
    """The wasm module with only the named exports. Its code and data stay as they are."""
    stream = io.BytesIO(wasm)
    stream.seek(8)  # Past the magic number and the version.
    while stream.read(1)[0] != EXPORT_SECTION:
        stream.read(_read_number(stream))
    head = wasm[: stream.tell()]
    _read_number(stream)
    kept = []
    for _ in range(_read_number(stream)):
        start = stream.tell()
        name = stream.read(_read_number(stream)).decode()
        stream.read(1)  # Its kind, and then its index.
        _read_number(stream)
        if name in names:
            kept.append(wasm[start : stream.tell()])
    section = _number(len(kept)) + b"".join(kept)
    return head + _number(len(section)) + section + stream.read()


def _read_number(stream: io.BytesIO) -> int:
    """WebAssembly writes seven bits a byte, lowest first, and sets the eighth if more follow."""
    (byte,) = stream.read(1)
    return byte if byte < 128 else byte - 128 + 128 * _read_number(stream)


def _number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([128 + value % 128]) + _number(value // 128)
