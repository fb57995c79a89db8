"""A toy calendar: ticks(d) is a schedule with an occurrence at each multiple of d, and odd(d) is on in every second d."""

from .syntax import SECOND, Term


def span_of(literal: Term) -> int:
    return int(literal.op.removesuffix("s")) * SECOND


def next_multiple(length: Term, time: int) -> int:
    return time - time % span_of(length) + span_of(length)


def next_after(span: Term, time: int) -> int:
    """For a duration or a schedule."""
    return next_multiple(span.args[0], time) if span.op == "ticks" else time + span_of(span)


def is_on(period: Term, time: int) -> bool:
    return time // span_of(period.args[0]) % 2 == 1
