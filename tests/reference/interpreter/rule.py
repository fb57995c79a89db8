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
    cause: str | None  # none for a match
    time: int
    key: str
    bound: Scope


@dataclass(eq=False)
class Attempt:
    root: Running
    key: str
    age: int
    split_number: float = float("inf")  # an original comes after its splits
    has_split: bool = False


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

    def advance_to(self, time: int) -> None:
        world = self.world
        while world.alarms and min(world.alarms) <= time:
            world.now = min(world.alarms)
            world.alarms.remove(world.now)
            self._deliver(None, sorted({event.key for event in world.history}) if self.opens_at_instants else [])
        world.now = max(world.now, time)

    def push(self, event: Event) -> None:
        self.advance_to(event.time)
        self.world.history.append(event)
        self.world.alarms |= departures(self.pattern, event)
        self._deliver(event, [] if event.type == BROADCAST_TYPE else [event.key])

    def _deliver(self, event: Event | None, keys_to_open: list[str]) -> None:
        matched: set[str] = set()
        takers: list[Attempt] = []

        def given_away(key: str) -> bool:
            return self.policy == "oldest_first" and any(taker.key == key for taker in takers)

        for attempt in sorted(self.pending, key=lambda each: (each.age, each.split_number)):
            if attempt not in self.pending or (event and event.type != BROADCAST_TYPE and event.key != attempt.key):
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
            if not given_away(key) and not (busy and self.policy == "one_at_a_time"):
                self._open(Moment(self.world, key, event), takers)

    def _show(self, attempt: Attempt, moment: Moment) -> Result:
        before = copy.deepcopy(attempt.root) if self.splits else attempt.root
        result = attempt.root.see(moment, [])
        if result.split:
            attempt.has_split = True
            attempt = Attempt(before, attempt.key, attempt.age, next(self.numbers))
            result = attempt.root.see(replace(moment, as_split=True), [])
            if not result.done:
                self._admit(attempt, self.pending)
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
        if result.done or (result.failure not in (None, UNREPORTED) and not attempt.has_split):
            self.endings.append(Ending(result.failure, self.world.now, attempt.key, attempt.root.bound()))
        if result.done and self.policy == "skip_past_match":
            self.pending = [other for other in self.pending if other.key != attempt.key]
