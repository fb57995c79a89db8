"""sequence, and the two operators that lean on it: repeat and every."""

import math
from dataclasses import replace

from .moment import Moment, Scope
from .running import Result, Running, fresh, spelled
from .steps import as_repeated
from .syntax import Term

REPETITIONS = ("repeat", "maybe", ".times", ".at_least", ".at_most")


def repetition(term: Term) -> tuple[Term, int, float]:
    """The round, and the least and most times that it happens."""
    if term.op in ("repeat", "maybe"):
        return (term.args[0], 1, math.inf) if term.op == "repeat" else (term.args[0], 0, 1)
    body, least, most = repetition(term.args[0])
    count = int(term.args[1].op)
    return body, least if term.op == ".at_most" else count, most if term.op == ".at_least" else count


@spelled(*REPETITIONS)
class Repeat(Running):
    """Is done with each round from its minimum on. Only a sequence shows it more after the first time."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.body, self.least, self.most = repetition(term)
        self.rounds = 0
        self.finished: Scope = []
        self.round = fresh(self.body)

    def see(self, moment: Moment, scope: Scope) -> Result:
        result = self.round.see(moment, scope + self.finished)
        if result.done:
            self.rounds += 1
            # To the rest of the pattern, maybe(x) is an x that may be missing, not a list of them.
            self.finished += self.round.bound() if self.term.op == "maybe" else as_repeated(self.round.bound())
            self.round = fresh(self.body)
            self.round.see(moment.start_of_later_step(), scope + self.finished)
        return replace(result, done=(result.done or moment.starting) and self.rounds >= self.least)

    def bound(self) -> Scope:
        return self.finished

    def awaited(self) -> set[str]:
        return self.round.awaited()


@spelled("every")
class Every(Running):
    def see(self, moment: Moment, scope: Scope) -> Result:
        self.readable: Scope = []
        if moment.starting:
            self.round = fresh(self.term.args[0])
        result = self.round.see(moment, scope)
        if result.done and moment.as_split:
            self.readable = self.round.bound()
            return result
        if result.done or result.failure:
            self.see(moment.start_of_later_step(), scope)
        return Result(took=result.took, split=result.done)

    def bound(self) -> Scope:
        return self.readable

    def awaited(self) -> set[str]:
        return self.round.awaited()


@spelled("sequence")
class Sequence(Running):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.steps = [fresh(term.args[0])]
        self.listening = [0]  # the furthest step, after any repetitions that are still collecting

    def see(self, moment: Moment, scope: Scope) -> Result:
        for index in self.listening[::-1]:
            step = self.steps[index]
            result = step.see(moment, scope + self._bound_before(index))
            if result.failure and index == len(self.steps) - 1:
                return result
            if result.failure:
                self.listening.remove(index)
            elif result.took or result.done or result.split:
                if result.took or not (isinstance(step, Repeat) and step.rounds == 0):
                    self.listening = [other for other in self.listening if other >= index]
                if not result.done:
                    return result
                return replace(self._start_after(index, moment, scope), took=result.took)
        return Result()

    def _start_after(self, index: int, moment: Moment, scope: Scope) -> Result:
        del self.steps[index + 1 :]
        if index + 1 == len(self.term.args):
            return Result(done=True)
        step = self.steps[index]
        self.listening = [other for other in self.listening if other < index]
        if isinstance(step, Repeat) and step.rounds < step.most:
            self.listening.append(index)

        following = fresh(self.term.args[index + 1])
        self.steps.append(following)
        self.listening.append(index + 1)
        if not following.see(moment.start_of_later_step(), scope + self._bound_before(index + 1)).done:
            return Result()
        if not isinstance(following, Repeat):
            self.listening = []
        return self._start_after(index + 1, moment, scope)

    def _bound_before(self, index: int) -> Scope:
        return [binding for step in self.steps[:index] for binding in step.bound()]

    def bound(self) -> Scope:
        return self._bound_before(len(self.steps))

    def awaited(self) -> set[str]:
        return {name for index in self.listening for name in self.steps[index].awaited()}
