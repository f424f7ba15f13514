"""Reading and writing stat lines. `rip_core.saves` has the public names.

A text is cut into `passages` and then `rows`, one for each kind of creature. `grammar` parses each
of a row's `parts`, and `sheets` builds the sheet. docs/stat-lines.md has the syntax.
"""
