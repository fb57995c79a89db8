"""A view is a filter over the whole history."""

from collections.abc import Callable
from fractions import Fraction

from .calendar import next_after, next_multiple
from .moment import Event, Moment
from .syntax import Term

AGGREGATES: dict[str, Callable[[list[int]], int | Fraction | None]] = {
    ".count": len,
    ".sum": sum,
    ".distinct_count": lambda values: len(set(values)),
    ".min": lambda values: min(values, default=None),
    ".max": lambda values: max(values, default=None),
    ".first": lambda values: values[0] if values else None,
    ".last": lambda values: values[-1] if values else None,
    ".mean": lambda values: Fraction(sum(values), len(values)) if values else None,
}


def contents(view: Term, moment: Moment, tested: Event | None, fits: Callable[[Term, Event], bool]) -> list[Event]:
    methods: dict[str, tuple[Term, ...]] = {}
    while view.op != "view":
        methods[view.op] = view.args[1:]
        view = view.args[0]

    events = [event for event in moment.world.history if any(fits(step, event) for step in view.args)]
    if ".by" not in methods:
        events = [event for event in events if event.number not in moment.world.outside_instances]
    if ".earlier" in methods:
        events = [event for event in events if event is not tested]
    for field in methods.get(".by", (Term("key"),)):
        wanted = moment.key if field.op == "key" else getattr(tested, field.op)
        events = [event for event in events if getattr(event, field.op) == wanted]

    if ".latest" in methods:
        return events[-1:]
    if ".batch" in methods:
        return [event for event in events if _end_of_batch(methods[".batch"][0], event.time) > moment.now]
    (size,) = methods[".last"]
    if size.op.isdigit():
        return events[-int(size.op) :]
    return [event for event in events if next_after(size, event.time) > moment.now]


def _end_of_batch(cut: Term, time: int) -> int:
    return next_after(cut, time) if cut.op == "ticks" else next_multiple(cut, time)


def departures(pattern: Term, event: Event) -> set[int]:
    """The instants at which the event could leave one of the pattern's views."""
    instants = set()
    for term in pattern.walk():
        if term.op == ".batch":
            instants.add(_end_of_batch(term.args[1], event.time))
        elif term.op == ".last" and not term.args[1].op.isdigit() and term.args[1].op != "v":
            instants.add(next_after(term.args[1], event.time))
    return instants
