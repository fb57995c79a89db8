"""Conditions, with None as SQL's unknown."""

import operator
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from . import calendar, views
from .moment import Binding, Event, Moment, Scope
from .syntax import Term

Value = int | Fraction | None

# These are unknown if any operand is.
STRICT: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "!": operator.not_,
    "/": lambda left, right: int(Fraction(left, right)) if right else None,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def name_of(step: Term) -> str:
    return name_of(step.args[0]) if step.op == ".where" else step.op


def type_of(step: Term) -> str:
    return name_of(step)[0]


def fits(step: Term, event: Event, scope: Scope, moment: Moment) -> bool:
    if event.type != type_of(step):
        return False
    return step.op != ".where" or bool(evaluate(step.args[1], scope, moment, Binding(name_of(step), event)))


def view_contents(view: Term, moment: Moment, tested: Event | None = None) -> list[Event]:
    def fitted(step: Term, event: Event) -> bool:
        return fits(step, event, [], Moment(replace(moment.world, now=event.time), moment.key))

    return views.contents(view, moment, tested, fitted)


def just_before(moment: Moment) -> Moment:
    """The same key, with its views as they were before this event or instant."""
    world = moment.world
    earlier = replace(world, history=world.history[:-1]) if moment.event else replace(world, now=world.now - 1)
    return replace(moment, world=earlier)


def evaluate(term: Term, scope: Scope, moment: Moment, candidate: Binding | None = None) -> Value:
    def values_of(name: str) -> list[int]:
        return [bound.event.v for bound in scope if bound.name == name]

    match term.op, term.args:
        case literal, ():
            return calendar.span_of(term) if literal.endswith("s") else int(literal)
        case "[]", (Term("previous"), _):
            assert candidate
            alike = [bound.event for bound in scope if bound.event.type == candidate.event.type]
            return max(alike, key=lambda event: event.number).v if alike else None
        case "[]", (Term(name), _):
            if candidate and candidate.name == name:
                return candidate.event.v
            return next((bound.event.v for bound in scope if bound.name == name and not bound.repeated), None)
        case "ticks", _:
            return calendar.next_after(term, moment.now) - moment.now
        case "odd", _:
            return calendar.is_on(term, moment.now)
        case "count", (step,):
            return len(values_of(step.op))
        case "exists", (step,):
            return bool(values_of(step.op))
        case "sum" | "min" | "max" | "first" | "last", (read,):
            return views.AGGREGATES[f".{term.op}"](values_of(read.args[0].op))
        case aggregate, (view, *_) if aggregate in views.AGGREGATES:
            held = view_contents(view, moment, candidate.event if candidate else None)
            return views.AGGREGATES[aggregate]([event.v for event in held])

    operands = [evaluate(arg, scope, moment, candidate) for arg in term.args]
    match term.op:
        case "callable":
            return operands[0]
        case "if_else":
            return operands[1] if operands[0] else operands[2]
        case "value_or":
            return operands[1] if operands[0] is None else operands[0]
        case "&&":
            return False if False in operands else None if None in operands else True
        case "||":
            return True if True in operands else None if None in operands else False
    return None if None in operands else STRICT[term.op](*operands)


def number(term: Term, scope: Scope, moment: Moment) -> int:
    """A count or a duration. Only one in an attempt that does not open can be unknown, and then any value will do."""
    return int(evaluate(term, scope, moment) or 0)
