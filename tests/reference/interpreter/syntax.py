"""Patterns and conditions as trees, read from and written in their C++ spelling."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

SECOND = 10**9

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.And: "&&", ast.Or: "||",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


@dataclass(frozen=True)
class Term:
    """`f(x)` has the op "f", `x.f(y)` ".f" and `x[f]` "[]". A name or a literal is an op with no arguments."""

    op: str
    args: tuple[Term, ...] = ()

    def __deepcopy__(self, _: object) -> Term:
        return self

    def __str__(self) -> str:
        args = [str(arg) for arg in self.args]
        if not args:
            return self.op
        if self.op == "[]":
            return f"{args[0]}[{args[1]}]"
        if self.op == "!":
            return f"!({args[0]})"
        if self.op in OPERATORS.values():
            grouped = (f"({arg})" if arg.op in OPERATORS.values() else str(arg) for arg in self.args)
            return f" {self.op} ".join(grouped)
        if self.op.startswith("."):
            return f"{args[0]}{self.op}({', '.join(args[1:])})"
        return f"{self.op}({', '.join(args)})"

    def walk(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def uses(self, *ops: str) -> bool:
        return any(part.op in ops for part in self.walk())

    def substitute(self, leaves: Mapping[str, str]) -> Term:
        return Term(leaves.get(self.op, self.op), tuple(arg.substitute(leaves) for arg in self.args))


def is_step(term: Term) -> bool:
    """Steps are named after their event type: a, a2 and a3 are of type A."""
    return re.fullmatch(r"[a-e]\d*", term.op) is not None


def parse(text: str) -> Term:
    text = re.sub(r"\b(\d+s)\b", r"'\1'", text).replace("&&", " and ").replace("||", " or ")
    return _convert(ast.parse(re.sub(r"!(?!=)", "~", text), mode="eval").body)


def _convert(node: ast.expr) -> Term:
    def term(op: str, *args: ast.expr) -> Term:
        return Term(op, tuple(map(_convert, args)))

    match node:
        case ast.Name(id=name) | ast.Constant(value=name):
            return Term(str(name))
        case ast.UnaryOp(ast.USub(), ast.Constant(value=number)):
            return Term(f"-{number}")
        case ast.UnaryOp(ast.Invert(), operand):
            return term("!", operand)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) | ast.BoolOp(op, [left, right]):
            return term(OPERATORS[type(op)], left, right)
        case ast.Subscript(owner, field):
            return term("[]", owner, field)
        case ast.Call(ast.Name(name), args):
            return term(name, *args)
        case ast.Call(ast.Attribute(owner, name), args):
            return term(f".{name}", owner, *args)
    raise SyntaxError(f"not part of the pattern language: {ast.unparse(node)}")
