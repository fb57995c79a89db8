"""Where the engine's transcript differs from the interpreter's."""

from interpreter.syntax import Term

from .runners import interpret
from .subject import NO_LIMIT, Run
from .transcript import Response, Transcript


def difference(run: Run, actual: Transcript) -> str | None:
    if actual.crash:
        return f"the engine crashed: {actual.crash}"
    # The engine may drop an attempt that can never win, so it can have fewer pending, and room for more.
    drops_early = "dropped_followers" in actual.paths
    if drops_early and run.limit != NO_LIMIT:
        return None

    pattern = Term("", (run.pattern(), run.methods()))
    for number, (ours, theirs) in enumerate(zip(interpret(run).responses, actual.responses, strict=True), 1):
        views_are_empty = not pattern.uses("view") or (number > len(run.stream) and not _keeps_rows(pattern))
        checks = [
            ("endings", _in_order(ours, pattern), _in_order(theirs, pattern), True),
            ("error", ours.error, theirs.error, True),
            ("pending attempts", ours.pending, theirs.pending, not (drops_early and theirs.pending < ours.pending)),
            ("live keys", ours.keys, theirs.keys, views_are_empty),
        ]
        for what, expected, got, applies in checks:
            if applies and expected != got:
                return f"{what} at input {number}: expected {expected}, but the engine has {got}"
    return None


def order_across_keys_is_open(pattern: Term) -> bool:
    """Views may open several keys' attempts at one instant, and no rule says which of those is the older.

    Nor does one order the instances that end together, in a rule that has no need to know when they started.
    """
    return pattern.uses("holds", "end_of") or (pattern.uses(".end_after", ".end_when_empty") and not pattern.uses(".on_end"))


def _in_order(response: Response, pattern: Term) -> list[str]:
    endings = response.endings
    if order_across_keys_is_open(pattern):
        endings = sorted(endings, key=lambda ending: ending[0])
    return [line for _, line in endings]


def _keeps_rows(pattern: Term) -> bool:
    return any(term.op == ".latest" or (term.op == ".last" and term.args[1].op.isdigit()) for term in pattern.walk())
