"""The rules that `./dev test` compiles."""

from pathlib import Path
from random import Random

from interpreter.syntax import parse

from .cases import Case, read_cases
from .patterns import random_subject
from .subject import Subject

FOLDER = Path(__file__).resolve().parents[1]
SEED = 1
RANDOM_RULES = 16

# For each fast path, rules that must reach it. The driver names the paths that a run has used.
FAST_PATHS = {
    "list_index": [Subject(parse("sequence(a, b.where(b[v] != a[v]), c).within(D1)"), "newest_only")],
    "hash_index": [Subject(parse("all_of(a, b).where(a[v] == b[v]).within(D1)"))],
    "shared_index": [Subject(parse("sequence(a, b.where(b[v] == a[v]).unless(c.where(a[v] == c[v]))).within(D1)"))],
    "chain_list_index": [
        Subject(parse("sequence(a, b.where(b[v] == a[v]), c.unless(a2.where(a2[v] != b[v]))).within(D1)"))
    ],
    "ordered_index": [Subject(parse("sequence(a, repeat(b), c.where(c[v] > last(b[v]) - K1)).within(D2)"))],
    "either_index": [
        Subject(parse("sequence(a, repeat(b), c.where(c[v] < a[v] - K1 || last(b[v]) + K2 <= c[v])).within(D3)")),
        Subject(
            parse(
                "sequence(a, maybe(b), c.where((c[v] == b[v] || (c[v] > a[v] && c[v] != K1)) || c[v] + 1 == a[v]))"
                ".unless(any_of(a2.where(a2[v] == a[v]), b2.where(b2[v] > a[v] + K2)))"
            )
        ),
    ],
    "timer_lanes": [Subject(parse("sequence(a, b.within(D1), not_within(D2, c)).within(D3)"), "one_at_a_time")],
    "timer_heap": [Subject(parse("sequence(a, b).within(a[v] * 1s)"))],
    "nursery": [
        Subject(parse("sequence(a, any_of(a2.where(a2[v] != a[v]), b).within(D1)).unless(c.where(c[v] > K1))")),
    ],
    "shared_count": [
        Subject(parse("count_in_window(N1, D2, a.where(a[v] >= K3))"), policy)
        for policy in ("default", "skip_past_match")
    ],
    "shared_run": [
        Subject(
            parse(
                "consecutive(repeat(a).at_least(N1), repeat(a2.where(a2[v] < previous[v])).at_least(Z2).at_most(M3),"
                " maybe(a3.where(a3[v] > K4)), repeat(a4.where(a4[v] >= previous[v])).times(N5))"
            )
        ),
        Subject(parse("consecutive(any_of(a, b), repeat(a2).at_most(N1), any_of(b2, c))"), "skip_past_match"),
    ],
    "run_too_long_to_share": [Subject(parse("consecutive(a, repeat(a2.where(a2[v] > K1)).at_most(L2), b)"))],
    "dropped_followers": [
        Subject(parse("sequence(repeat(a.within(D1)).at_least(N2), after(D3))"), "skip_past_match", False)
    ],
    "pairing_queue": [Subject(parse("sequence(a, b.where(b[v] != a[v]), c).within(D1)"), "oldest_first")],
    "pairing_hash": [
        Subject(parse("sequence(a, b.where(b[v] == a[v]), c.where(c[v] == b[v])).within(D1)"), "oldest_first")
    ],
    "pairing_tree": [
        Subject(parse("sequence(a, b.where(b[v] > a[v]), c.where(c[v] <= b[v] && c[v] != a[v]))"), "oldest_first")
    ],
    "broadcast_list_index": [Subject(parse("sequence(a, e, b).within(D1)"), "oldest_first")],
    "broadcast_hash_index": [Subject(parse("sequence(a, b).unless(e.where(e[v] == a[v]))"))],
    "broadcast_ordered_index": [Subject(parse("sequence(a, e.where(e[v] <= a[v]))"), "skip_past_match")],
    "opens_on_turning": [Subject(parse("holds(view(a).last(D1).count() > view(b).last(D2).count(), D3)"))],
    "watches_only_turnings": [
        Subject(parse("sequence(a, holds(view(a, b).last(D1).max(v) > K1, D2), holds(view(b).last(N3).sum(v) < K4))"))
    ],
    "lifecycle": [
        Subject(parse(pattern), hears_failures=hears_failures, methods=parse(methods))
        for pattern, hears_failures, methods in (
            (
                "sequence(a, b, a2.where(a2[v] <= view(a).last(D1).sum(v))).within(D2)",
                True,
                "rule.start_on(a3.where(a3[v] > 0)).end_on(a4.where(a4[v] > 3)).end_after(M3).max_instances(N4)"
                ".end_when_empty(view(b).batch(D5)).on_end().warn_at(a2).report().report_at_most(N6)",
            ),
            (
                "count_in_window(N1, ticks(D2), a)",
                False,
                "rule.during(odd(D3)).end_at(ticks(D4)).cooldown(D5).report().report_every(N6, D7).report_at_end()",
            ),
        )
    ],
    "any_engine": [Subject(parse("sequence(a, every(b), not_within(D1, c)).within(D2)"), in_any_engine=True)],
}


def cases() -> list[Case]:
    return read_cases(FOLDER.parent / "cases.txt") + read_cases(FOLDER / "regressions.txt")


def subjects() -> list[Subject]:
    """A subject's place in this list is its number in the driver."""
    random = Random(SEED)
    wanted = [case.run.subject for case in cases()]
    wanted += [subject for reaching in FAST_PATHS.values() for subject in reaching]
    wanted += [random_subject(random) for _ in range(RANDOM_RULES)]
    return list(dict.fromkeys(wanted))


def share(which: str) -> dict[Subject, int]:
    """The subjects of one driver, with their numbers. "1/2" is the first of two, and has all the fast paths."""
    index, count = map(int, which.split("/"))
    fast = {subject for reaching in FAST_PATHS.values() for subject in reaching if index == 1}
    return {each: number for number, each in enumerate(subjects()) if each in fast or number % count == index - 1}
