"""consecutive: every reading of the run is kept, and followed on its own."""

from collections.abc import Iterator
from typing import NamedTuple

from .conditions import name_of, type_of
from .moment import Moment, Scope
from .running import UNREPORTED, Result, spelled
from .sequences import REPETITIONS, repetition
from .steps import Binder, as_repeated, offered
from .syntax import Term


class Reading(NamedTuple):
    path: list[tuple[int, int]]  # for each event, its step and its choice within that step
    bindings: Scope

    def taken_by(self, step: int) -> int:
        return sum(index == step for index, _ in self.path)


@spelled("consecutive")
class Consecutive(Binder):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        counted = [repetition(step) if step.op in REPETITIONS else (step, 1, 1) for step in term.args]
        self.choices = [body.args if body.op == "any_of" else (body,) for body, _, _ in counted]
        self.least = [least for _, least, _ in counted]
        self.most = [most for _, _, most in counted]
        self.readings: list[Reading] = []
        self.anchored = False

    def see(self, moment: Moment, scope: Scope) -> Result:
        if not moment.event or all(type_of(step) != moment.event.type for steps in self.choices for step in steps):
            return Result()
        starts = [] if self.anchored else [Reading([], [])]
        self.readings = [longer for each in self.readings + starts for longer in self._extend(each, moment, scope)]
        if not self.readings:
            return Result(failure=UNREPORTED if self.anchored else None)
        self.anchored |= moment.opening

        ended = [each for each in self.readings if all(each.taken_by(i) >= n for i, n in enumerate(self.least))]
        if ended:
            self.readable = min(ended, key=lambda each: (-len(each.path), each.path)).bindings
        return Result(took=True, done=bool(ended))

    def awaited(self) -> set[str]:
        readings = self.readings or [Reading([], [])]
        return {name_of(step) for each in readings for index in self._reachable(each) for step in self.choices[index]}

    def _reachable(self, reading: Reading) -> Iterator[int]:
        for index in range(reading.path[-1][0] if reading.path else 0, len(self.choices)):
            if reading.taken_by(index) < self.most[index]:
                yield index
            if reading.taken_by(index) < self.least[index]:
                break

    def _extend(self, reading: Reading, moment: Moment, scope: Scope) -> Iterator[Reading]:
        for index in self._reachable(reading):
            repeats = self.term.args[index].op in REPETITIONS and self.term.args[index].op != "maybe"
            for choice, step in enumerate(self.choices[index]):
                if new := offered(step, moment, scope + reading.bindings):
                    new = as_repeated(new) if repeats else new
                    yield Reading(reading.path + [(index, choice)], reading.bindings + new)
