"""Random patterns that are legal by construction."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from interpreter.sequences import REPETITIONS
from interpreter.syntax import Term, parse

from .expressions import Arity, Expressions, Names
from .methods import random_methods
from .subject import Subject

POLICIES = ("default", "skip_past_match", "one_at_a_time", "newest_only", "oldest_first")


class Piece(NamedTuple):
    text: str
    binds: Names = {}


@dataclass(frozen=True)
class Place:
    depth: int  # how many more operators may nest here
    names: Names = field(default_factory=dict)
    must_open: bool = False  # this part has to be able to open its rule or search
    may_open: bool = False
    in_round: bool = False
    forbidden: bool = False
    outermost: bool = False

    @property
    def opens_rule(self) -> bool:
        return self.may_open and not self.forbidden

    def inside(self, **changes: bool) -> "Place":
        return replace(self, **{"depth": self.depth - 1, "outermost": False, **changes})

    def seeing(self, names: Names) -> "Place":
        return replace(self, names={**self.names, **names})


def with_arity(names: Names, arity: Arity) -> Names:
    return {name: max(each, arity, key=lambda one: one.value) for name, each in names.items()}


def call(operator: str, parts: list[Piece]) -> Piece:
    binds = {name: arity for part in parts for name, arity in part.binds.items()}
    return Piece(f"{operator}({', '.join(part.text for part in parts)})", binds)


def is_readable_early(name: str, term: Term) -> bool:
    """Whether a name that the pattern binds can be read before the pattern completes."""
    if term.op == "sequence":
        return any(step.uses(name) for step in term.args[:-1]) or is_readable_early(name, term.args[-1])
    if term.op in (".within", ".unless", ".where", ".times", ".at_least"):
        return is_readable_early(name, term.args[0])
    return term.op in ("all_of", "repeat")


def random_subject(random: Random) -> Subject:
    policy = random.choice(POLICIES + POLICIES[:2])
    root = Place(depth=random.choice((1, 2, 2, 3, 3)), must_open=True, may_open=True, outermost=True)
    patterns = Patterns(random, policy)
    pattern = patterns.compound(root)
    methods = random_methods(patterns, parse(pattern.text), pattern.binds) if random.random() < 0.5 else "rule"
    return Subject(parse(pattern.text), policy, random.random() < 0.7, random.random() < 0.1, parse(methods))


class Patterns(Expressions):
    def __init__(self, random: Random, policy: str) -> None:
        super().__init__(random)
        self.policy = policy
        self.types = random.choice(("a", "ab", "ab", "abc", "abc"))
        self.has_broadcasts = self.chance(0.2)

    def span(self, place: Place) -> str:
        return self.duration(place.names, place.in_round)

    def pattern(self, place: Place) -> Piece:
        return self.one_of(
            (5, lambda: self.event(place)),
            (5 * (place.depth > 0), lambda: self.compound(place)),
            (0.8 * (not place.must_open), lambda: Piece(f"after({self.span(place)})")),
            (0.8 * (not place.must_open), lambda: self.absence(place)),
            (1.5 * self.has_views, lambda: self.watcher(place)),
        )

    def compound(self, place: Place) -> Piece:
        may_overlap = not (place.opens_rule and self.policy in ("one_at_a_time", "newest_only"))
        may_search = may_overlap and (place.forbidden or self.policy != "oldest_first")
        return self.one_of(
            (12 if place.outermost else 3, lambda: self.sequence(place)),
            (4, lambda: self.modified(place)),
            (1.5, lambda: self.all_of(place)),
            (1.5, lambda: self.any_of(place)),
            (0.5, lambda: self.joint(place)),
            (0.7, lambda: self.collect(place)),
            (may_overlap, lambda: self.repetition(place, followed=False)),
            (may_search, lambda: self.count_in_window(place)),
            (1.5 * may_search, lambda: self.consecutive(place)),
        )

    def event(self, place: Place, repeats: bool = False) -> Piece:
        broadcast = self.has_broadcasts and not place.opens_rule and self.chance(0.4)
        name = f"{'e' if broadcast else self.random.choice(self.types)}{next(self.numbers)}"
        if self.chance(0.45):
            return Piece(name, {name: Arity.ONE})
        names = {**place.names, name: Arity.MANY} if repeats else dict(place.names)
        has_previous = not place.opens_rule and any(other[0] == name[0] for other in names)
        condition = self.condition(name, {other: names[other] for other in place.names}, has_previous)
        if repeats and not condition.startswith("callable") and self.chance(0.2):
            condition = f"({condition}) && sum({name}[v]) < 2 * {self.setting('M')}"
        return Piece(f"{name}.where({condition})", {name: Arity.ONE})

    def sequence(self, place: Place) -> Piece:
        steps: list[Piece] = []
        here, after_repetition = place.inside(), False
        for remaining in reversed(range(self.random.choice((2, 2, 3, 3, 4) if place.outermost else (2, 2, 3)))):
            may_split = place.outermost and steps and not after_repetition and self.policy in POLICIES[:3]
            may_repeat = remaining and not (here.opens_rule and self.policy in ("one_at_a_time", "newest_only"))
            if may_repeat and self.chance(0.3):
                step = self.repetition(here, followed=True)
            elif may_split and self.chance(0.2):
                step = call("every", [self.pattern(here.inside(in_round=True))])
            else:
                step = self.pattern(here)
            steps.append(step)
            after_repetition = parse(step.text).op in REPETITIONS
            here = replace(here.seeing(step.binds), must_open=False, may_open=False)
        return call("sequence", steps)

    def repetition(self, place: Place, followed: bool, of_event: bool = False) -> Piece:
        inner = place.inside(in_round=True)
        may_skip = followed and not place.may_open
        if may_skip and self.chance(0.25):
            body = self.event(inner) if of_event else self.pattern(inner)
            return Piece(f"maybe({body.text})", with_arity(body.binds, Arity.OPTIONAL))
        body = self.event(inner, repeats=True) if of_event or self.chance(0.3) else self.pattern(inner)
        least = self.setting("Z" if may_skip else "N")
        counts = [f".times({self.setting('N')})", f".at_least({least})"]
        if followed:
            counts += ["", f".at_most({self.setting('N')})", f".at_least({least}).at_most({self.setting('M')})"]
        return Piece(f"repeat({body.text}){self.random.choice(counts)}", with_arity(body.binds, Arity.MANY))

    def modified(self, place: Place) -> Piece:
        deeper = replace(place, depth=place.depth - self.chance(0.5))
        inner = self.sequence(deeper) if place.may_open else self.pattern(deeper)
        if self.chance(0.5):
            opener = {name: Arity.ONE for name in inner.binds if inner.text.startswith(f"sequence({name},")}
            span = self.duration(opener if place.outermost else place.names, place.in_round)
            inner = Piece(f"{inner.text}.within({span})", inner.binds)
            if self.chance(0.7):
                return inner
        early = {name: arity for name, arity in inner.binds.items() if is_readable_early(name, parse(inner.text))}
        guard = self.forbidden(place.seeing(with_arity(early, Arity.OPTIONAL)))
        deadline = f".within({self.span(place)})" if self.chance(0.2) else ""
        return Piece(f"{inner.text}.unless({guard}){deadline}", inner.binds)

    def forbidden(self, place: Place) -> str:
        return self.pattern(place.inside(must_open=True, may_open=True, forbidden=True)).text

    def absence(self, place: Place) -> Piece:
        return Piece(f"not_within({self.span(place)}, {self.forbidden(place)})")

    def branches(self, place: Place) -> list[Piece]:
        others = [self.pattern(place.inside(must_open=False)) for _ in range(self.random.choice((1, 1, 2)))]
        others.insert(self.random.randint(0, len(others)), self.pattern(place.inside()))
        return others

    def all_of(self, place: Place) -> Piece:
        return call("all_of", self.branches(place))

    def any_of(self, place: Place, branches: list[Piece] | None = None) -> Piece:
        text, binds = call("any_of", branches or self.branches(place))
        return Piece(text, with_arity(binds, Arity.OPTIONAL))

    def joint(self, place: Place) -> Piece:
        text, binds = call("all_of", [self.event(place) for _ in range(self.random.choice((2, 2, 3)))])
        left, right = self.random.sample(list(binds), 2)
        return Piece(f"{text}.where({left}[v] {self.relation()} {right}[v])", binds)

    def collect(self, place: Place) -> Piece:
        text, binds = call("collect", [Piece(self.span(place)), self.event(place)])
        return Piece(text, with_arity(binds, Arity.MANY))

    def count_in_window(self, place: Place) -> Piece:
        size = Piece(f"{self.setting('N')}, {self.span(place)}")
        text, binds = call("count_in_window", [size, self.event(place)])
        return Piece(text, with_arity(binds, Arity.MANY))

    def consecutive(self, place: Place) -> Piece:
        steps: list[Piece] = []
        for remaining in reversed(range(self.random.choice((2, 3, 3, 4)))):
            steps.append(
                self.one_of(
                    (3, lambda: self.event(place)),
                    (3, lambda: self.repetition(place, followed=remaining > 0, of_event=True)),
                    (1, lambda: self.any_of(place, [self.event(place), self.event(place)])),
                )
            )
            place = replace(place.seeing(steps[-1].binds), must_open=False, may_open=False)
        return call("consecutive", steps)

    def watcher(self, place: Place) -> Piece:
        return self.one_of(
            (2 * (not place.in_round), lambda: Piece(f"holds({self.state()})")),
            (2, lambda: Piece(f"holds({self.state()}, {self.span(place)})")),
            (1, lambda: Piece(f"end_of({self.viewed_events()}.batch({self.clock_span()}))")),
        )
