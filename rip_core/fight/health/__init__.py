"""Harm, death, aid and regeneration, as far as all damage models share them."""
