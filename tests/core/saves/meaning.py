"""What a game means to its GM, as plain data that does not depend on how records are laid out."""

from rip_core.campaign import Campaign, draft, told
from rip_core.fight.mobs import mobs


def meaning(game):
    return _campaign(game) if isinstance(game, Campaign) else _encounter(game)


def _campaign(campaign):
    return {
        "name": campaign.name,
        "table": _encounter(campaign.table),
        "in fight": campaign.in_fight,
        "prepared": {
            fight.name: {"notes": fight.notes, "order": order(draft(campaign, fight.id))}
            for fight in campaign.fights
        },
        "journal": [
            {"name": entry.name, "notes": entry.notes, "lines": told(entry)}
            for entry in campaign.entries
        ],
        "retired": [retired.hero.name for retired in campaign.retired],
        "tables set aside": len(campaign.set_aside),
    }


def order(encounter):
    return ", ".join(c.name + " (hidden)" * c.hidden for c in encounter.creatures)


def _encounter(encounter):
    rules, acting = encounter.rules, encounter.acting
    return {
        "name": encounter.name,
        "model": encounter.model,
        "clock": encounter.now,
        "turn": f"{encounter.creature(acting).name}, round {encounter.round}" if acting else "",
        "herbs": encounter.herbs,
        "sword damage": rules.weapon("Sword").blows[0].damage,
        "prone attack": next(kind.attack for kind in rules.condition_list if kind.name == "Prone"),
        "order": order(encounter),
        "mobs": [
            ", ".join(encounter.creature(who).name for who in mob.members)
            for mob in mobs(encounter.creatures)
        ],
        "creatures": {c.name: _creature(encounter, c) for c in encounter.creatures},
    }


def _creature(encounter, creature):
    body, sheet = creature.body, creature.sheet
    facts = [sheet.side, encounter.status(creature.id).state]
    facts += ["sits out"] * creature.sitting_out + ["in care"] * bool(body.care)
    facts += [f"{w.severity} {w.place}" for w in getattr(body, "wounds", ())]
    facts += [f"{a.name} {a.rating}" for a in getattr(body, "afflictions", ())]
    facts += [f"{i.ability} injury {i.points}" for i in getattr(body, "injuries", ())]
    facts += [f"{p.place} loss {p.loss}" for p in getattr(body, "parts", ())]
    facts += [held.name + " (secret)" * held.secret for held in creature.conditions]
    facts += [
        f"{w.name} {w.blows[0].damage}" + (f" with {w.rider.name}" if w.rider else "")
        for w in creature.weapons(encounter.rules)[:-1]
    ]
    return "; ".join(facts + [power.name for power in sheet.powers])
