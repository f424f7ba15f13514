"""Commands that give heroes points, and spend them."""

from typing import Annotated

from rip_core.fight.commands.care import Several
from rip_core.fight.commands.roster import follow_new_sheet
from rip_core.fight.state.board import Board
from rip_core.heroes.advancing import advancement_in
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand, Within, checked
from rip_core.rules.sheet import MAX_EARNED
from rip_core.rules.terms import Name, Who
from rip_core.rules.wording import in_points


class GivePoints(BaseCommand):
    """Give each of these heroes points or, with a negative number, take some back."""

    who: Several
    points: Annotated[int, Within(-99, 99)] = 1

    def run(self, board: Board) -> None:
        for who in dict.fromkeys(self.who):
            sheet = board[who].sheet
            if sheet.side != "party":
                raise Refusal(f"{sheet.name} is not in the party, and has no budget.")
            earned = min(MAX_EARNED, max(0, sheet.earned + self.points))
            if change := earned - sheet.earned:
                hero = board.change(who, sheet=sheet._replace(earned=earned))
                outcome = "earned" if change > 0 else "taken back"
                board.report("growth", outcome, hero, name=in_points(abs(change)))


class Advance(BaseCommand):
    """Raise an attribute or a skill by a level. With too few points, the hero owes the rest."""

    who: Who
    name: Name

    def run(self, board: Board) -> None:
        old, was = board[self.who], board.statuses[self.who]
        advancement = advancement_in(old.sheet, self.name, board.rules)
        try:
            hero = board.change(self.who, sheet=checked(advancement.sheet))
        except Refusal:
            raise Refusal(f"A sheet has no room for {advancement.rating}.") from None
        outcome = "advanced" if advancement.affordable else "advanced on credit"
        board.report("growth", outcome, hero, name=str(advancement.rating))
        follow_new_sheet(board, old, was)
