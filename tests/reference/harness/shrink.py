"""Makes a failing run smaller for as long as it still fails."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from interpreter.moment import Event
from interpreter.running import is_event
from interpreter.sequences import REPETITIONS
from interpreter.syntax import SECOND, Term

from .subject import NO_LIMIT, SETTINGS, Run, time_of

LISTS = ("sequence", "all_of", "any_of", "consecutive")
WRAPPERS = (".where", ".within", ".unless", "every", *REPETITIONS)


def shrink(run: Run, smaller: Callable[[Run], Iterator[Run]], fails: Callable[[Run], bool]) -> Run:
    while found := next(filter(fails, smaller(run)), None):
        run = found
    return run


def smaller_inputs(run: Run) -> Iterator[Run]:
    """These need no compiler."""

    def with_stream(*items: Event | int) -> Run:
        numbered = (item if isinstance(item, int) else replace(item, number=at) for at, item in enumerate(items, 1))
        return replace(run, stream=tuple(numbered))

    def sooner(item: Event | int) -> Event | int:
        return item - SECOND if isinstance(item, int) else replace(item, time=item.time - SECOND)

    stream = run.stream
    for width in (8, 1):
        for at in reversed(range(0, len(stream), width)):
            yield with_stream(*stream[:at], *stream[at + width :])
    if run.limit != NO_LIMIT:
        yield replace(run, limit=NO_LIMIT)
    times = [0, *map(time_of, stream)]
    for at, item in enumerate(stream):
        if times[at + 1] > times[at]:
            yield with_stream(*stream[:at], *map(sooner, stream[at:]))
        if isinstance(item, Event):
            for plainer in {replace(item, v=0), replace(item, key="x")} - {item}:
                yield with_stream(*stream[:at], plainer, *stream[at + 1 :])
    for name, value in run.settings.items():
        if value - 1 in SETTINGS[name[0]]:
            yield replace(run, settings={**run.settings, name: value - 1})


def smaller_rules(run: Run) -> Iterator[Run]:
    """Some of these are not legal, which the compiler will say."""
    subject = run.subject
    for pattern in sorted(_smaller_patterns(subject.pattern), key=lambda term: len(str(term))):
        yield replace(run, subject=replace(subject, pattern=pattern))
    for methods in _fewer_methods(subject.methods):
        yield replace(run, subject=replace(subject, methods=methods))
    for plainer in (replace(subject, policy="default"), replace(subject, in_any_engine=False)):
        if plainer != subject:
            yield replace(run, subject=plainer)


def _fewer_methods(chain: Term) -> Iterator[Term]:
    if chain.args:
        yield chain.args[0]
        yield from (Term(chain.op, (fewer, *chain.args[1:])) for fewer in _fewer_methods(chain.args[0]))


def _smaller_patterns(term: Term) -> Iterator[Term]:
    if term.op in LISTS:
        yield from term.args
        if len(term.args) > 2:
            yield from (Term(term.op, term.args[:at] + term.args[at + 1 :]) for at in range(len(term.args)))
    elif term.op in WRAPPERS:
        yield term.args[0]
    if not is_event(term):
        for at, part in enumerate(term.args):
            for smaller in _smaller_patterns(part):
                yield Term(term.op, (*term.args[:at], smaller, *term.args[at + 1 :]))
