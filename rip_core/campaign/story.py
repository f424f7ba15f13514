"""The journal as a story for the players: each entry in plain sentences, and the recap.

Nothing here reads a secret happening, a secret test, a note, the name of a test or a trap, or text
that the players were not shown.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rip_core.campaign.happenings import Attempt, Happening
from rip_core.campaign.journal import in_sight, name_of
from rip_core.campaign.records import OPEN, Campaign, JournalEntry
from rip_core.fight.foes import foe_named
from rip_core.fight.state.numbering import split_number
from rip_core.messages.phrases import with_and
from rip_core.rules import HOUR
from rip_core.rules.names import name_key, reading_order
from rip_core.rules.wording import as_common_noun, in_sentence, moment, rounded_span, sentence

# By skill, what it is to pass a test and to fail it. `other` is the opponent, or "them".
_DEEDS = {
    "acrobatics": ("kept their footing", "lost their footing"),
    "agility": ("{was} quick enough", "{was} too slow"),
    "awareness": ("noticed something", "noticed nothing"),
    "climbing": ("made the climb", "could not make the climb"),
    "constitution": ("held out", "could not hold out"),
    "etiquette": ("made a good impression", "gave offence"),
    "lore": ("knew something of it", "knew nothing of it"),
    "persuasion": ("talked {other} round", "could not talk {other} round"),
    "reading": ("made out the writing", "could not make out the writing"),
    "riding": ("kept the saddle", "could not keep the saddle"),
    "stealth": ("slipped past {other}", "could not slip past {other}"),
    "strength": ("{was} strong enough", "{was} not strong enough"),
    "tracking": ("found the trail", "lost the trail"),
    "will": ("stood firm", "gave way"),
}
_ONE_IS_ENOUGH = ("awareness", "lore", "reading", "tracking")  # whoever passes tells the others
# These are mostly said of others than heroes.
_OF_ANYONE = ("met", "beaten", "unbeaten", "fled", "surrendered", "captured", "came along")
_WORTH_TELLING = 6 * HOUR  # of the time that a scene takes
_AT_A_TRAP = {
    "spotted": "spotted a trap in time",
    "avoided": "set off a trap, but got clear",
    "unharmed": "set off a trap, but came to no harm",
    "caught": "walked into a trap",
}
# What is said of whom, in the order of the story. `what` lists the things or the levels.
_FATES = {
    "joined": "joined the party",
    "fled": "fled",
    "surrendered": "gave up",
    "hurt": "{was} {what}",
    "fell": "went down",
    "survived": "barely survived",
    "died": "died",
    "revived": "came back to life",
    "captured": "{was} taken prisoner",
    "gained": "came away with {what}",
    "came along": "came along",
    "recovered": "recovered",
    "earned": "earned {what}",
    "advanced": "advanced to {what}",
    "learnt": "learnt {what}",
    "retired": "left the party",
}


def drafted(campaign: Campaign, entry: str = OPEN) -> str:
    """An entry in plain sentences with no secret in them, for the GM to keep or rewrite."""
    found = campaign.entry(entry)
    if found is campaign.play.entry:
        scene = campaign.scene_in_play
        found = campaign.play.entry_so_far()._replace(took=scene.takes if scene else 0)
    return paragraph_for(campaign, found)


def paragraph_for(campaign: Campaign, entry: JournalEntry) -> str:
    """An entry as the recap tells it: how its scene opened, and then its story."""
    earlier = (other for other in campaign.journal if other.number < entry.number)
    opening = entry.opening and f"“{entry.opening}”"
    return f"{opening} {story_of(entry, earlier)}".strip()


def story_of(entry: JournalEntry, earlier: Iterable[JournalEntry] = ()) -> str:
    """What the players saw happen in an entry, in a few sentences. There may be none."""
    seen: defaultdict[str, list[Happening]] = defaultdict(list)
    for happening in in_sight(entry):
        seen[happening.kind].append(happening)
    attempts = [each for each in entry.attempts if not each.secret]
    lead = "it came to a fight, and " * bool(attempts and seen["beaten"])
    lines = [
        *_meeting(seen["met"], earlier),
        *_trying(attempts),
        *(lead + line for line in _fighting(entry, seen)),
        *_together(_fates(seen)),
        *_time_and_healing(entry, seen),
    ]
    return " ".join(f"{sentence(line)}." for line in lines)


def _meeting(met: list[Happening], earlier: Iterable[JournalEntry]) -> Iterator[str]:
    if met:
        known = {h.name for entry in earlier for h in entry.happenings if not h.secret}
        is_again = all(each.name in known and _called(each) == each.name for each in met)
        yield f"the party met {_names(met)}" + " again" * is_again


def _trying(attempts: list[Attempt]) -> Iterator[str]:
    """A sentence for each test, and for each way in which heroes fared at a trap."""
    by_roll: defaultdict[tuple[str, str], list[Attempt]] = defaultdict(list)
    for each in attempts:
        by_roll[each.about, each.skill].append(each)
    for (_, skill), tries in by_roll.items():
        passed = [each for each in tries if each.outcome == "passed"]
        failed = [each.name for each in tries if passed and each.outcome == "failed"]
        is_told = failed and name_key(skill) not in _ONE_IS_ENOUGH
        for line in _together((each.name, _deed(each)) for each in passed or tries):
            yield f"{line}, but not {with_and(failed)}" if is_told else line


def _deed(attempt: Attempt) -> str:
    if not attempt.skill:
        return _AT_A_TRAP[attempt.outcome]
    if deeds := _DEEDS.get(name_key(attempt.skill)):
        return deeds[attempt.outcome == "failed"].replace("{other}", attempt.against or "them")
    against = attempt.against and f" against {attempt.against}"
    return f"{attempt.outcome} a test of {as_common_noun(attempt.skill)}{against}"


def _fighting(entry: JournalEntry, seen: dict[str, list[Happening]]) -> Iterator[str]:
    beaten, standing = seen["beaten"], seen["unbeaten"]
    if beaten and standing:
        yield f"the party beat {_names(beaten)}, but not {_names(standing)}"
    elif beaten:
        yield f"the party beat {_names(beaten)}"
    elif standing:
        yield f"the party fought {_names(standing)}"
    elif entry.kind == "fight":
        yield "it came to a fight"


def _fates(seen: dict[str, list[Happening]]) -> Iterator[tuple[str, str]]:
    """Each creature's name, with each thing that is said of it."""
    dead = {each.who for each in seen["died"] if each.who}
    for kind, fate in _FATES.items():
        by_name: defaultdict[str, list[Happening]] = defaultdict(list)
        for each in seen[kind]:
            if not (kind in ("hurt", "fell") and each.who in dead):
                by_name[_called(each)].append(each)
        for name, own in by_name.items():
            what = _harm(own) if kind == "hurt" else with_and(map(_gain, own))
            yield name, fate.replace("{what}", what)


def _gain(happening: Happening) -> str:
    """Such as "40 silver", "the antidote" or "melee 2"."""
    is_one_thing = happening.kind == "gained" and happening.gain[:1].islower()
    return "the " * is_one_thing + happening.gain


def _harm(hurts: list[Happening]) -> str:
    how = "hurt" if all(each.severity in ("damaged", "wounded") for each in hurts) else "badly hurt"
    places = dict.fromkeys(each.place for each in hurts if each.place)
    return f"{how} in the {with_and(places)}" if 0 < len(places) <= 2 else how


def _time_and_healing(entry: JournalEntry, seen: dict[str, list[Happening]]) -> Iterator[str]:
    if entry.kind == "rest" and entry.seconds >= HOUR:
        yield f"the party rested for {rounded_span(entry.seconds)}"
    elif entry.took >= _WORTH_TELLING:
        yield f"{rounded_span(entry.took)} went by"
    if healing := [*dict.fromkeys(map(name_of, seen["mended"]))]:
        yield f"{with_and(f'{name}’s' for name in healing)} wounds were mending"


def _together(said: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Sentences that name together all of whom the same is said."""
    subjects: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, words in said:
        subjects[words][name] = None
    for names, run in groupby(subjects, lambda words: tuple(subjects[words])):
        was = "were" if len(names) > 1 else "was"
        yield f"{with_and(names)} {', and '.join(words.replace('{was}', was, 1) for words in run)}"


def _names(happenings: list[Happening]) -> str:
    ordered = sorted(happenings, key=lambda each: reading_order(each.name))
    return with_and(dict.fromkeys(map(_called, ordered)))


def _called(happening: Happening) -> str:
    """Whom it is about, in mid-sentence: "Ada", "3 orcs", "an orc" or "the troll"."""
    kind, number = split_number(happening.name)
    if happening.number > 1 or happening.kind not in _OF_ANYONE:
        return in_sentence(name_of(happening))
    noun = as_common_noun(kind)
    if number:
        return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"
    return f"the {noun}" if happening.known_as or foe_named(kind) else kind


def evening_recap(campaign: Campaign) -> str:
    """The recap of the entries since the last evening ended."""
    return _recap(campaign, [e for e in campaign.entries if e.number >= campaign.play.evening])


def recap(campaign: Campaign, since: str = "") -> str:
    """“Last time…”, for the players, from an entry on.

    By default it tells this evening or, until a scene of that has ended, the one before.
    """
    play, entries = campaign.play, campaign.entries
    if since:
        start = next((at for at, entry in enumerate(entries) if entry.id == since), 0)
        return _recap(campaign, entries[start:])
    has_begun = any(entry.is_scene and entry.number >= play.evening for entry in campaign.journal)
    first = play.evening if has_begun else play.last_evening
    return _recap(campaign, [entry for entry in entries if entry.number >= first])


def _recap(campaign: Campaign, entries: Sequence[JournalEntry]) -> str:
    parts = []
    for entry in entries:
        text = "" if entry.kind == "note" else entry.words or paragraph_for(campaign, entry)
        if entry.id == campaign.play.entry.id and not campaign.table.over:
            text += " The fight is still on."
        if entry.name_shown or entry.name_revealed:
            text = f"{entry.name}\n{text}"
        parts.append(text.strip())
    story = "\n\n".join(filter(None, parts)) or "Nothing has happened yet."
    return f"Last time, in {campaign.name}…\n\n{story}\n\nIt is now {moment(campaign.table.now)}."
