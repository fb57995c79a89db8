"""Writes subjects as C++."""

from collections.abc import Iterable, Iterator

from interpreter.moment import BROADCAST_TYPE
from interpreter.syntax import Term, is_step

from .subject import Subject


def source_of(numbered: Iterable[tuple[int, Subject]]) -> str:
    subjects = dict(numbered)
    steps = sorted({term.op for subject in subjects.values() for term in subject.whole().walk() if is_step(term)})
    lines = [
        '#include "driver/subject.hpp"',
        "namespace reference { namespace {",
        "using namespace vigil;",
        "using namespace std::chrono_literals;",
        *(f'constexpr auto {step} = event<{step[0].upper()}, "{step}">;' for step in steps),
        *(_definition(number, subject) for number, subject in subjects.items()),
        "} }",
    ]
    return "\n".join(lines) + "\n"


def _definition(number: int, subject: Subject) -> str:
    names = ", ".join(_bound_names(subject.pattern))
    rule = f'rule("subject", {_with_closures(subject.pattern)}).per(key).limit(setting(given, "limit"))'
    rule += f".then(write_match<{names}>{{}})"
    if any(is_step(term) and term.op[0] == BROADCAST_TYPE for term in subject.whole().walk()):
        rule += ".broadcast<E>()"
    if subject.policy != "default":
        rule += f".{subject.policy}()"
    if subject.hears_failures:
        rule += f".otherwise(write_failure<{names}>{{}})"
    rule += _spelt(subject.methods, names)
    lines = [
        f"const subject subject_{number}{{{number}, [](const settings& given) {{",
        *(
            f'    const {"std::chrono::seconds" if name[0] == "D" else "auto"} {name}{{setting(given, "{name}")}};'
            for name in subject.setting_names()
        ),
        f"    return run_in<{'any_engine_of' if subject.in_any_engine else 'engine'}>({rule});",
        "}};",
    ]
    return "\n".join(lines)


def _spelt(methods: Term, names: str) -> str:
    """The methods that take a callback are written without it."""
    if not methods.args:
        return ""
    callbacks = {".warn_at": [f"write_warning<{names}>{{}}"], ".report": [f"write_report<{names}>{{}}"], ".on_end": ["write_end{}"]}
    arguments = [*map(str, methods.args[1:]), *callbacks.get(methods.op, [])]
    return f"{_spelt(methods.args[0], names)}{methods.op}({', '.join(arguments)})"


def _bound_names(term: Term) -> Iterator[str]:
    if is_step(term):
        yield term.op
    elif term.op in (".where", ".unless", ".within"):
        yield from _bound_names(term.args[0])
    elif term.op in ("collect", "count_in_window"):
        yield from _bound_names(term.args[-1])
    elif term.op not in ("not_within", "after", "holds", "end_of"):
        for part in term.args:
            yield from _bound_names(part)


def _with_closures(term: Term, own: str = "") -> Term:
    """Spells each callable(c) as a lambda that computes c from plain structs."""
    if term.op != "callable":
        own = term.args[0].op if term.op == ".where" else ""
        return Term(term.op, tuple(_with_closures(arg, own) for arg in term.args))

    def plain(part: Term) -> Term:
        if part.op == "[]":
            return Term("it.v" if part.args[0].op == own else f"m[{part.args[0]}].v")
        return Term(part.op, tuple(map(plain, part.args)))

    body = str(plain(term.args[0]))
    parameters = [f"[[maybe_unused]] const {own[0].upper()}& it"] if own else []
    parameters += ["const auto& m"] if "m[" in body else []
    return Term(f"[=]({', '.join(parameters)}) {{ return {body}; }}")
