"""Measures the bestiary. Run `python -m rip_site.threats > rip_core/data/threats.toml`."""

from rip_core.analysis.threat import fingerprint, measure_threat
from rip_core.damage import MODELS
from rip_core.fight import ready_foes

if __name__ == "__main__":
    print("# Made by `python -m rip_site.threats`: how many of each foe beat the sample heroes.")
    print(f"# The columns are {', '.join(MODELS)}.")
    print(f"fingerprint = {fingerprint()}")
    print("[takes]")
    for sheet in ready_foes():
        print(f'"{sheet.name}" = {[measure_threat(sheet, model).takes for model in MODELS]}')
