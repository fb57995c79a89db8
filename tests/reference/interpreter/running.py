"""A pattern that has started."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from .moment import Moment, Scope
from .syntax import Term, is_step

UNREPORTED = "unreported"


@dataclass(frozen=True)
class Result:
    took: bool = False  # a step bound the event, or a view opened the attempt
    done: bool = False
    failure: str | None = None
    split: bool = False  # a round of `every` completed


class Running:
    def __init__(self, term: Term) -> None:
        self.term = term

    def see(self, moment: Moment, scope: Scope) -> Result:
        """Called at the start, and with every later event and instant until the pattern completes or fails."""
        raise NotImplementedError

    def bound(self) -> Scope:
        """What can be read from outside."""
        return []

    def awaited(self) -> set[str]:
        """The steps at which it waits, forbidden ones apart."""
        return set()


_OPERATORS: dict[str, type[Running]] = {}
_Operator = TypeVar("_Operator", bound=type[Running])


def spelled(*ops: str) -> Callable[[_Operator], _Operator]:
    def register(operator: _Operator) -> _Operator:
        _OPERATORS.update(dict.fromkeys(ops, operator))
        return operator

    return register


def is_event(term: Term) -> bool:
    return is_step(term.args[0] if term.op == ".where" else term)


def fresh(term: Term) -> Running:
    return _OPERATORS["event" if is_event(term) else term.op](term)


def try_to_open(term: Term, moment: Moment, scope: Scope) -> tuple[Running, Result] | None:
    """A fresh attempt starts and sees the moment. It is kept only if it takes it."""
    alarms = set(moment.world.alarms)
    attempt = fresh(term)
    if (result := attempt.see(moment.start_of_attempt(), scope)).took:
        return attempt, result
    moment.world.alarms = alarms
    return None


def leftmost_cause(failures: list[str]) -> str:
    return next((cause for cause in failures if cause != UNREPORTED), UNREPORTED)
