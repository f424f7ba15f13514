"""Exact odds and the fight forecast. Both run the rules of play, with other dice."""

from rip_core.analysis.attacks import attack_odds, chance_to_land, choice_odds, defence_odds
from rip_core.analysis.checks import aid_odds, care_odds, chance_to_pass, question_odds, soul_odds
from rip_core.analysis.foes import next_command, play_foes
from rip_core.analysis.forecast import LEFT_OUT, Forecast, Outlook
from rip_core.analysis.landing import landing_chances
from rip_core.analysis.powers import power_odds, power_warnings
from rip_core.analysis.shares import Share, percent
from rip_core.analysis.spells import raise_odds, spell_odds, spell_warnings
from rip_core.analysis.tactics import Tactics
from rip_core.analysis.threat import measure_threat, threat_of
from rip_core.analysis.what_if import what_ifs

__all__ = [
    "LEFT_OUT",
    "Forecast",
    "Outlook",
    "Share",
    "Tactics",
    "aid_odds",
    "attack_odds",
    "care_odds",
    "chance_to_land",
    "chance_to_pass",
    "choice_odds",
    "defence_odds",
    "landing_chances",
    "measure_threat",
    "next_command",
    "percent",
    "play_foes",
    "power_odds",
    "power_warnings",
    "question_odds",
    "raise_odds",
    "soul_odds",
    "spell_odds",
    "spell_warnings",
    "threat_of",
    "what_ifs",
]
