"""A rule: its attempts, its policy and its clock."""

import copy
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from . import branches, consecutive, guards, sequences, steps  # noqa: F401 - each registers its operators
from .moment import BROADCAST_TYPE, Event, Moment, Scope, World
from .running import UNREPORTED, Result, Running, try_to_open
from .syntax import Term
from .views import departures


class Ending(NamedTuple):
    outcome: str
    time: int
    key: str
    bound: Scope
    figures: tuple[tuple[str, int], ...] = ()


@dataclass(eq=False)
class Attempt:
    root: Running
    key: str
    age: int
    split_number: float = float("inf")  # an original comes after its splits
    has_split: bool = False
    warned: bool = False


class Rule:
    def __init__(self, pattern: Term, policy: str, limit: int) -> None:
        self.pattern, self.policy, self.limit = pattern, policy, limit
        self.splits = pattern.uses("every")
        self.opens_at_instants = pattern.uses("holds", "end_of")
        self.world = World()
        self.numbers = count()
        self.pending: list[Attempt] = []
        self.endings: list[Ending] = []
        self.refusals = 0
        self.spent: set[str] = set()  # keys whose attempts are to see no more
        self.warn_at = ""

    def advance_to(self, time: int) -> None:
        world = self.world
        while world.alarms and min(world.alarms) <= time:
            world.now = min(world.alarms)
            world.alarms.remove(world.now)
            self._instant()
        world.now = max(world.now, time)

    def push(self, event: Event) -> None:
        self.advance_to(event.time)
        self.world.history.append(event)
        self.world.alarms |= departures(self.pattern, event)
        self._event(event)

    def live_keys(self) -> set[str]:
        """Those that hold something, views apart."""
        return {attempt.key for attempt in self.pending}

    def _instant(self) -> None:
        self._deliver(None, sorted({event.key for event in self.world.history}) if self.opens_at_instants else [])

    def _event(self, event: Event) -> None:
        self._deliver(event, [] if event.type == BROADCAST_TYPE else [event.key])

    def _deliver(self, event: Event | None, keys_to_open: list[str]) -> None:
        matched: set[str] = set()
        takers: list[Attempt] = []

        def given_away(key: str) -> bool:
            return self.policy == "oldest_first" and any(taker.key == key for taker in takers)

        for attempt in self._oldest_first():
            if attempt.key in self.spent or attempt not in self.pending:
                continue
            if event and event.type != BROADCAST_TYPE and event.key != attempt.key:
                continue
            moment = Moment(self.world, attempt.key, event, may_bind=not given_away(attempt.key))
            result = self._show(attempt, moment)
            if result.took:
                takers.append(attempt)
            if result.done:
                matched.add(attempt.key)

        for key in keys_to_open:
            busy = any(attempt.key == key for attempt in self.pending)
            if event and key in matched and self.policy in ("skip_past_match", "one_at_a_time"):
                continue
            if key not in self.spent and not given_away(key) and not (busy and self.policy == "one_at_a_time"):
                self._open(Moment(self.world, key, event), takers)

    def _show(self, attempt: Attempt, moment: Moment) -> Result:
        before = copy.deepcopy(attempt.root) if self.splits else attempt.root
        result = attempt.root.see(moment, [])
        if result.split:
            attempt.has_split = True
            original = attempt
            attempt = Attempt(before, attempt.key, attempt.age, next(self.numbers), warned=attempt.warned)
            result = attempt.root.see(replace(moment, as_split=True), [])
            if not result.done:
                self._admit(attempt, self.pending)
            self._settle(attempt, result)
            self._settle(original, Result())
            return result
        self._settle(attempt, result)
        return result

    def _open(self, moment: Moment, takers: list[Attempt]) -> None:
        if not (opened := try_to_open(self.pattern, moment, [])):
            return
        root, result = opened
        attempt = Attempt(root, moment.key, next(self.numbers))
        others = self.pending
        if self.policy == "newest_only":
            others = [other for other in others if other.key != attempt.key or other in takers]
        if result.done:
            self.pending = others
        else:
            self._admit(attempt, others)
        self._settle(attempt, result)

    def _admit(self, attempt: Attempt, others: list[Attempt]) -> None:
        if len(others) < self.limit:
            self.pending = others + [attempt]
        else:
            self.refusals += 1

    def _settle(self, attempt: Attempt, result: Result) -> None:
        if result.done or result.failure:
            self.pending = [other for other in self.pending if other is not attempt]
        if result.done:
            self._matched(Ending("match", self.world.now, attempt.key, attempt.root.bound()))
        elif result.failure and result.failure != UNREPORTED and not attempt.has_split:
            self.endings.append(Ending(result.failure, self.world.now, attempt.key, attempt.root.bound()))
        elif self.warn_at and attempt in self.pending and not attempt.warned and self.warn_at in attempt.root.awaited():
            attempt.warned = True
            self.endings.append(Ending("warning", self.world.now, attempt.key, attempt.root.bound()))
        if result.done and self.policy == "skip_past_match":
            self.pending = [other for other in self.pending if other.key != attempt.key]

    def _matched(self, match: Ending) -> None:
        self.endings.append(match)

    def _oldest_first(self) -> list[Attempt]:
        return sorted(self.pending, key=lambda each: (each.age, each.split_number))
