"""The plain tactics that creatures follow when nobody plays them."""

from typing import Annotated, Literal, NamedTuple

from rip_core.rules.records import Within

Percent = Annotated[int, Within(0, 100)]

_TARGETING = {
    "spread out": "Each side spreads its attacks evenly, moving on one enemy each round.",
    "pair off": "Each side pairs off with its enemies, in turn order.",
    "gang up": "A whole side attacks the first enemy in the turn order.",
    "finish the hurt": "A side attacks the first enemy who is hurt, or else spreads its attacks.",
}
_DEFENCE = {
    "parry or dodge": "Everyone defends with the larger pool, and parries on a tie.",
    "always dodge": "Everyone dodges, and nobody parries.",
    "never defend": "Nobody parries or dodges.",
}


class Tactics(NamedTuple):
    """How the forecast plays everyone. A side flees once its `breaks_at` percentage is out."""

    targeting: Literal["spread out", "pair off", "gang up", "finish the hurt"] = "spread out"
    defence: Literal["parry or dodge", "always dodge", "never defend"] = "parry or dodge"
    foes_break_at: Percent = 75  # 0 is never
    party_breaks_at: Percent = 0
    others: Literal["stay out", "help the party", "help the foes", "fight everyone"] = "stay out"
    weak_spots: bool = False  # known, and aimed at

    def in_words(self) -> list[str]:
        return [
            _TARGETING[self.targeting],
            "Nobody attacks a creature that is out of action: down, gone or unable to attack.",
            "Everyone uses the attack or spell with the best odds, and loads or draws as needed.",
            "With zones, fighters close on the nearest enemy, and shooters keep shooting.",
            "Whoever is caught with a bow or a thrown weapon draws a blade.",
            "Casters spend mana, and mend nobody. Sleepers are attacked last.",
            "Whoever is prone or burning uses a turn to stand up or put it out.",
            "Several attacks are spread over the enemy. A power is used when it is ready.",
            "Everyone aims at a weak spot." if self.weak_spots else "Nobody aims at a weak spot.",
            _DEFENCE[self.defence],
            _breaking("The foes flee", "The foes never flee as a side.", self.foes_break_at),
            _breaking("The party flees", "The party never flees.", self.party_breaks_at),
            "In the forecast a mob also tests its morale, and flees if that fails.",
            "Whoever would flee but cannot get away surrenders.",
            f"Creatures on neither side {self.others}.",
        ]


USUAL_TACTICS = Tactics()


def _breaking(flees: str, never: str, at: int) -> str:
    return f"{flees} once {at}% of them are out of action." if at else never
