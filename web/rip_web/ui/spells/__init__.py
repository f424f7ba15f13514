"""Spells as screens show them: their words, the picker, their form, and a caster's card."""
