"""The chart of typed dice, and the chances of one chosen total."""

from fractions import Fraction
from typing import NamedTuple

from rip_core.analysis import percent
from rip_core.dice.digits import whole_number
from rip_core.rules.terms import Label
from rip_web.app.registry import Context, action, do
from rip_web.app.session import Session
from rip_web.screens.dice.spread import Spread, bands


class TotalForm(NamedTuple):
    total: Label
    about: str  # the dice and the roll number, so that a change in either resets the form


def _fine_percent(chance: Fraction, *, possible: bool) -> str:
    """A percentage, with one decimal when it is under 10%."""
    if possible and chance < 0.0005:
        return "<0.1%"
    return f"{float(chance):.1%}" if 0 < chance < 0.0995 else percent(chance)


def chart(session: Session, spread: Spread, rolled: int | None, roll_number: int) -> Context:
    """The chart's context. The chosen total is the one typed, else the last roll, else the mean."""
    start = spread.nearest(spread.mean) if rolled is None else rolled
    form = session.forms.open("dice total", TotalForm(str(start), f"{spread.dice} {roll_number}"))
    total = whole_number(form["total"].strip())
    runs = bands(spread)
    # A roll in a tail that is left out is marked at that end.
    marked = None if rolled is None else min(max(rolled, runs[0][0][0]), runs[-1][0][-1])
    bars = []
    for run, bar in runs:
        tone = "" if total is None else "now" if total in run else "reached" * (run[0] > total)
        flag = f"Rolled {rolled}".replace("-", "−") if marked is not None and marked in run else ""
        bars.append(bar._replace(tone=tone, flag=flag, do=do(read_total, run[0])))
    context: Context = {"spread": spread, "bars": bars, "form": form, "total": total}
    if total is None:
        return context | {"less": None, "more": None}
    totals = spread.totals
    exactly = spread.between(total, total)
    less, more = spread.nearest(total - totals.step), spread.nearest(total + totals.step)
    return context | {
        "exactly": _fine_percent(exactly, possible=total in spread.dice),
        "at_least": _fine_percent(spread.at_least(total), possible=total <= totals[-1]),
        "less": do(read_total, less) if less < total else None,
        "more": do(read_total, more) if more > total else None,
    }


@action
def read_total(session: Session, total: int) -> None:
    session.forms.submitted["total"] = str(total)
