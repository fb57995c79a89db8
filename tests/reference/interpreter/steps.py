"""The operators that hold no other pattern."""

from .calendar import next_after
from .conditions import evaluate, fits, just_before, name_of, number, view_contents
from .moment import Binding, Moment, Scope
from .running import UNREPORTED, Result, Running, is_event, spelled
from .syntax import Term


def offered(step: Term, moment: Moment, scope: Scope) -> Scope:
    """The event under the step's name, if the step can bind it."""
    if moment.event and moment.may_bind and fits(step, moment.event, scope, moment):
        return [Binding(name_of(step), moment.event)]
    return []


def as_repeated(bindings: Scope) -> Scope:
    return [binding._replace(repeated=True) for binding in bindings]


class Binder(Running):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.held: Scope = []
        self.readable: Scope = []

    def bound(self) -> Scope:
        return self.readable

    def awaited(self) -> set[str]:
        return {name_of(self.term if is_event(self.term) else self.term.args[-1])}


@spelled("event")
class Step(Binder):
    def see(self, moment: Moment, scope: Scope) -> Result:
        self.readable = offered(self.term, moment, scope)
        return Result(took=bool(self.readable), done=bool(self.readable))


@spelled(".where")
class Joint(Binder):
    """all_of(e, f, ...).where(c)"""

    def see(self, moment: Moment, scope: Scope) -> Result:
        steps, condition = self.term.args[0].args, self.term.args[1]
        have = {binding.name for binding in self.readable}
        new = [binding for step in steps if name_of(step) not in have for binding in offered(step, moment, scope)]
        done = len(have) + len(new) == len(steps)
        if done and not evaluate(condition, scope + self.readable + new, moment):
            return Result()
        self.readable = self.readable + new
        return Result(took=bool(new), done=done)

    def awaited(self) -> set[str]:
        return {name_of(step) for step in self.term.args[0].args} - {binding.name for binding in self.readable}


@spelled("after")
class After(Running):
    def see(self, moment: Moment, scope: Scope) -> Result:
        if moment.starting:
            self.deadline = moment.alarm_in(number(self.term.args[0], scope, moment))
        return Result(done=moment.now >= self.deadline)


@spelled("collect")
class Collect(Binder):
    def see(self, moment: Moment, scope: Scope) -> Result:
        span, step = self.term.args
        if moment.starting:
            self.deadline = moment.alarm_in(number(span, scope, moment))
        if moment.now >= self.deadline:
            self.readable = as_repeated(self.held)
            return Result(done=True)
        new = offered(step, moment, scope)
        self.held += new
        return Result(took=bool(new))


@spelled("count_in_window")
class CountInWindow(Binder):
    def see(self, moment: Moment, scope: Scope) -> Result:
        count, span, step = self.term.args
        new = offered(step, moment, scope)
        if moment.starting:
            self.span = moment.alarm_in(number(span, scope, moment)) - moment.now
            self.anchored = bool(new)
        recent = [binding for binding in self.held if moment.now < self._end_of_window(binding.event.time)]
        if self.anchored and recent != self.held:
            return Result(failure=UNREPORTED)
        self.held = recent + new
        if len(self.held) < number(count, scope, moment):
            return Result(took=bool(new))
        self.readable = as_repeated(self.held)
        return Result(took=True, done=True)

    def _end_of_window(self, start: int) -> int:
        span = self.term.args[1]
        return next_after(span, start) if span.op == "ticks" else start + self.span


@spelled("holds")
class Holds(Running):
    def see(self, moment: Moment, scope: Scope) -> Result:
        condition, *span = self.term.args
        true = bool(evaluate(condition, scope, moment))
        opens = moment.opening and true and not evaluate(condition, scope, just_before(moment))
        if moment.starting:
            self.anchored = opens
            self.deadline: int | None = None
        if not true:
            self.deadline = None
            return Result(failure=UNREPORTED if self.anchored else None)
        if self.deadline is None:
            self.deadline = moment.alarm_in(number(span[0], scope, moment)) if span else moment.now
        return Result(took=opens, done=moment.now >= self.deadline)


@spelled("end_of")
class EndOf(Running):
    def see(self, moment: Moment, scope: Scope) -> Result:
        if moment.event or (moment.starting and not moment.opening):
            return Result()
        (view,) = self.term.args
        closed = bool(view_contents(view, just_before(moment))) and not view_contents(view, moment)
        return Result(took=closed and moment.opening, done=closed)
