"""Reads and writes the format of cases.txt."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from interpreter.moment import Event
from interpreter.running import is_event
from interpreter.syntax import SECOND, Term, parse

from .subject import NO_LIMIT, PLAIN, Run, Subject

FIELDS = ("pattern", "policy", "rule", "methods", "limit", "stream", "end")


@dataclass(frozen=True)
class Case:
    name: str
    run: Run
    endings: list[str]


def read_cases(path: Path) -> list[Case]:
    """Each [core] case that has conditions comes twice: as it is written, and with lambdas."""
    cases, section = [], ""
    for block in re.split(r"\n\s*\n", re.sub(r"(?m)^\s*#.*\n", "", path.read_text()).strip()):
        if block.startswith("["):
            section = block
            continue
        case = _read_case(*block.splitlines())
        cases.append(case)
        subject = case.run.subject
        if section == "[core]" and subject.pattern.uses(".where"):
            twin = replace(subject, pattern=_with_lambdas(subject.pattern))
            cases.append(Case(f"{case.name} (lambdas)", replace(case.run, subject=twin), case.endings))
    return cases


def _read_case(name: str, *lines: str) -> Case:
    rows = [(word, rest.strip()) for word, _, rest in (line.strip().partition(" ") for line in lines)]
    fields = dict(rows)
    options = fields.get("rule", "").split()
    pattern, methods = parse(fields["pattern"]), parse(fields.get("methods", "rule"))
    subject = Subject(pattern, fields.get("policy", "default"), "otherwise" in options, "any_engine" in options, methods)
    stream = _read_stream(fields.get("stream", ""))
    endings = [f"{word} {rest}" for word, rest in rows if word not in FIELDS]
    limit, end = int(fields.get("limit", NO_LIMIT)), int(fields.get("end", 1000)) * SECOND
    return Case(name, Run(subject, stream, limit=limit, end=end), endings)


def _read_stream(text: str) -> tuple[Event | int, ...]:
    stream: list[Event | int] = []
    for word in text.split():
        parts = re.fullmatch(r"([A-E]?)@(\d+)(?:=(-?\d+))?(?:/(\w))?", word)
        if not parts:
            raise ValueError(f"not an event: {word}")
        kind, time, v, key = parts.groups()
        at = int(time) * SECOND
        stream.append(Event(kind.lower(), at, int(v or 0), key or "x", len(stream) + 1) if kind else at)
    return tuple(stream)


def _with_lambdas(term: Term) -> Term:
    if term.op == ".where" and is_event(term):
        return Term(".where", (term.args[0], Term("callable", (term.args[1],))))
    return Term(term.op, tuple(map(_with_lambdas, term.args)))


def write_case(name: str, run: Run, endings: list[str]) -> str:
    def word(item: Event | int) -> str:
        if isinstance(item, int):
            return f"@{item // SECOND}"
        value, key = f"={item.v}" if item.v else "", f"/{item.key}" if item.key != "x" else ""
        return f"{item.type.upper()}@{item.time // SECOND}{value}{key}"

    subject = run.subject
    rows = [
        ("pattern", str(run.pattern())),
        ("policy", subject.policy if subject.policy != "default" else ""),
        ("rule", " ".join(["otherwise"] * subject.hears_failures + ["any_engine"] * subject.in_any_engine)),
        ("methods", str(run.methods()) if subject.methods != PLAIN else ""),
        ("limit", str(run.limit) if run.limit != NO_LIMIT else ""),
        ("stream", " ".join(map(word, run.stream))),
        ("end", str(run.end // SECOND)),
        *(ending.partition(" ")[::2] for ending in endings),
    ]
    return "\n".join([name, *(f"  {label:8} {text}" for label, text in rows if text)])
