"""Builds the site's fonts, pictures and style sheets."""
