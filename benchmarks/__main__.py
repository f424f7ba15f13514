"""Runs every benchmark here, or those named: python -m benchmarks [NAME ...]"""

import pkgutil
import sys
from importlib import import_module

import benchmarks

names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
for name in names:
    # A benchmark is a module with a `main`; the others are their helpers.
    if name != "__main__" and (main := getattr(import_module(f"benchmarks.{name}"), "main", None)):
        print(f"\n## {name}\n", flush=True)
        main()
