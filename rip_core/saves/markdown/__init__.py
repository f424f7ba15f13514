"""Adventures as Markdown. `rip_core.saves` has the public names.

A text is cut into `blocks`, which `reading` groups into scenes. `items` reads each item of a list,
with the grammars in `times`, `rolls`, `conditions`, `places`, `states` and `own_rows`. The last two
use `fields`, which has words for any record. docs/adventures.md has the syntax.
"""
