"""What a pattern is shown, and what it can read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

BROADCAST_TYPE = "e"


@dataclass(frozen=True)
class Event:
    type: str
    time: int
    v: int
    key: str
    number: int  # its place in the stream, from 1

    def __deepcopy__(self, _: object) -> Event:
        return self


class Binding(NamedTuple):
    name: str
    event: Event
    repeated: bool = False  # bound in a finished round, so x[f] does not read it


Scope = list[Binding]


@dataclass
class World:
    """The clock, and every event so far: a view is worked out from them whenever it is read."""

    now: int = 0
    history: list[Event] = field(default_factory=list)
    alarms: set[int] = field(default_factory=set)
    outside_instances: set[int] = field(default_factory=set)  # events that only tables hold, by number


@dataclass(frozen=True)
class Moment:
    """An event, or with none an instant, as one key sees it."""

    world: World
    key: str
    event: Event | None = None
    starting: bool = False  # the pattern starts now
    opening: bool = False  # and so does its attempt
    may_bind: bool = True  # false once oldest_first has given the event away
    as_split: bool = False  # the attempt is the copy that goes on when a round of `every` completes

    @property
    def now(self) -> int:
        return self.world.now

    def start_of_later_step(self) -> Moment:
        return Moment(self.world, self.key, starting=True)

    def start_of_attempt(self) -> Moment:
        return replace(self, starting=True, opening=True)

    def alarm_in(self, span: int) -> int:
        deadline = self.now + max(span, 1)
        self.world.alarms.add(deadline)
        return deadline
