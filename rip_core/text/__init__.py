"""Reading and writing stat lines. `rip_core.saves` has the public names.

A text is cut into `passages`, `lines`, `paragraphs` and then `rows`, one for each kind of creature.
`grammar` parses each part of a row, and `sheets` builds the sheet. docs/stat-lines.md has the
syntax.
"""
