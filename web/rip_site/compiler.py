"""Compiles modules with Pyodide's own Python, whose bytecode no other Python can write."""

import base64
import json
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from rip_site import BuildError, cache, npm

INSIDE = Path(__file__).parent / "inside"


@dataclass(frozen=True)
class Source:
    path: str  # in its archive, such as "json/decoder.py"
    text: str

    @property
    def name(self) -> str:
        return self.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


@dataclass(frozen=True)
class Module:
    source: Source
    bytecode: bytes
    imports: list[str]
    frozen: bool  # the interpreter has it built in, and so needs no file for it


class Compiler(ExitStack):
    """Answers from the cache, and starts Node only for a module that is not there."""

    def __init__(self) -> None:
        super().__init__()
        scripts = [(INSIDE / name).read_bytes() for name in ("compile.mjs", "compile.py")]
        self.version = cache.digest(npm.PYODIDE.sha512, *scripts)
        self._folder = cache.folder(f"bytecode/{self.version}")

    def compile(self, source: Source) -> Module:
        request = json.dumps({**vars(source), "name": source.name})
        kept = self._folder / cache.digest(request)
        if not kept.exists():
            cache.write(kept, self._ask(request))
        answer = json.loads(kept.read_bytes())
        if "error" in answer:
            raise BuildError(answer["error"])
        bytecode = base64.b64decode(answer["bytecode"])
        return Module(source, bytecode, answer["imports"], answer["frozen"])

    def _ask(self, request: str) -> bytes:
        requests, answers = self._pipes
        requests.write(request.encode() + b"\n")
        requests.flush()
        answer = answers.readline()
        if not answer.endswith(b"\n"):
            raise BuildError("Pyodide stopped under Node. It needs Node.js 20 or later.")
        return answer

    @cached_property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        script, snapshot = INSIDE / "compile.mjs", self._folder / "snapshot"
        node = subprocess.Popen(
            [npm.tool("node"), script, npm.PYODIDE.fetch(), snapshot],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.enter_context(node)
        assert node.stdin
        assert node.stdout
        return node.stdin, node.stdout
