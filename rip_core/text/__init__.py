"""Creatures as text. `rip_core.saves` has the public names; docs/stat-lines.md has the grammar."""
