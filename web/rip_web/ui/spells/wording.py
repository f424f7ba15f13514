"""What a spell costs, takes and does, in a few words."""

from rip_core.fight.magic.casting import reach_words
from rip_core.rules import MINUTE, Rules, Spell
from rip_core.rules.terms import ModelId
from rip_core.rules.wording import plural, sentence, span
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import joined

ICONS = {
    "dark": "moon",
    "elemental": "flame",
    "force": "shield-half",
    "mind": "eye",
    "nature": "oak",
    "primal": "sun",
}
_HEALING = {
    "mend": "mends a wound",
    "treat": "treats an affliction",
    "raise": "raises one whose soul lingers",
    "call back": "calls back a soul that has gone",
}


def casting_time(spell: Spell) -> str:
    if spell.ritual_minutes:
        return span(spell.ritual_minutes * MINUTE)
    return {0: "at once", 1: "a turn"}.get(spell.turns) or plural(spell.turns, "turn")


def level(spell: Spell) -> str:
    """Such as "Mind 2"."""
    return sentence(f"{', '.join(spell.magics)} {spell.level}")


def cost(spell: Spell, rules: Rules) -> str:
    """Such as "3 mana · a turn"."""
    return joined(
        rules.spells_cost_mana and spell.mana and f"{spell.mana} mana", casting_time(spell)
    )


def reach(spell: Spell) -> str:
    """Such as "reaches 2 zones", or "" if it is aimed at nothing."""
    return "" if spell.on == "nobody" else reach_words(spell)


def _condition(spell: Spell) -> str:
    lasts = plural(spell.lasts_rounds, "round") if spell.lasts_rounds else ""
    lasts = span(spell.lasts_minutes * MINUTE) if spell.lasts_minutes else lasts
    ends = [f"for {lasts}"] * bool(lasts) + ["until hurt"] * spell.until_hurt
    return f"{spell.condition} {' or '.join(ends)}".strip()


def outcome(spell: Spell, rules: Rules, model: ModelId) -> str:
    """What it does when it works, such as "Helpless until hurt", or "" if only what it says."""
    view, blow = VIEWS[model], spell.blow
    figures = view.blow_figures(rules, blow).items() if blow else ()
    harm = ", ".join(f"{name.lower()} {value}" for name, value in figures if value)
    return joined(
        blow and f"{view.blow_name(blow)}, {harm}",
        spell.summons and f"summons {spell.summons.lower()}",
        spell.condition and not spell.summons and _condition(spell),
        spell.ends and f"ends {spell.ends}",
        _HEALING.get(spell.heals),
    )


def effect(spell: Spell, rules: Rules, model: ModelId) -> str:
    """Its outcome, and then whom it reaches and how it is avoided."""
    return joined(
        outcome(spell, rules, model),
        spell.on == "a zone" and "on a zone",
        spell.on_creatures and spell.targets > 1 and f"up to {spell.targets} targets",
        spell.is_resisted and f"{spell.avoid} avoids it",
        reach(spell),
    )
