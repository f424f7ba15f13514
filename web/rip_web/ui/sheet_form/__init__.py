"""The form that edits a creature's sheet, wherever the sheet is kept."""
