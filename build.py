"""Build the site from this checkout: python build.py --out DIR"""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Ahead of any installed copy, which may be older than the files here.
    sys.path.insert(0, str(Path(__file__).parent / "web"))
    try:
        from rip_site.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"The package {error.name} is missing. Run `pip install .` here first.")
    main(["build", *sys.argv[1:]])
