"""Writing scenes as Markdown."""
