"""Deadlines and forbidden patterns."""

from dataclasses import replace

from .conditions import number
from .moment import Moment, Scope
from .running import Result, Running, fresh, spelled, try_to_open
from .syntax import Term


class Search:
    """Looks for a forbidden pattern as a rule would, from every event that opens it."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self.attempts: list[Running] = []

    def finds(self, moment: Moment, scope: Scope) -> bool:
        if moment.starting:
            return False
        moment = replace(moment, may_bind=True)
        results = {attempt: attempt.see(moment, scope) for attempt in self.attempts}
        if opened := try_to_open(self.term, moment, scope):
            results.update([opened])
        self.attempts = [attempt for attempt, result in results.items() if not result.failure]
        return any(result.done for result in results.values())


@spelled("not_within")
class NotWithin(Running):
    def see(self, moment: Moment, scope: Scope) -> Result:
        if moment.starting:
            self.deadline = moment.alarm_in(number(self.term.args[0], scope, moment))
            self.search = Search(self.term.args[1])
        if moment.now >= self.deadline:
            return Result(done=True)
        return Result(failure="forbidden" if self.search.finds(moment, scope) else None)


class Modifier(Running):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.inner = fresh(term.args[0])

    def bound(self) -> Scope:
        return self.inner.bound()

    def awaited(self) -> set[str]:
        return self.inner.awaited()


@spelled(".within")
class Within(Modifier):
    def see(self, moment: Moment, scope: Scope) -> Result:
        if not moment.starting and moment.now >= self.deadline:
            return Result(failure="timed_out")
        result = self.inner.see(moment, scope)
        if moment.starting:
            self.deadline = moment.alarm_in(number(self.term.args[1], scope + self.bound(), moment))
        return result


@spelled(".unless")
class Unless(Modifier):
    def see(self, moment: Moment, scope: Scope) -> Result:
        if moment.starting:
            self.search = Search(self.term.args[1])
        if self.search.finds(moment, scope + self.bound()):
            return Result(failure="forbidden")
        return self.inner.see(moment, scope)
