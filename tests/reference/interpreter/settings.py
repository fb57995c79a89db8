"""A rule's settings, written as a chain of methods on the word `rule`."""

from .syntax import Term


class Settings:
    def __init__(self, chain: Term) -> None:
        self.calls: list[tuple[str, Term]] = []
        while chain.args:
            self.calls += [(chain.op[1:], each) for each in chain.args[1:] or (Term(""),)]
            chain = chain.args[0]

    def has(self, *methods: str) -> bool:
        return any(method in methods for method, _ in self.calls)

    def terms(self, method: str) -> list[Term]:
        return [term for name, term in self.calls if name == method]

    def count(self, method: str) -> int | None:
        return next((int(term.op) for term in self.terms(method) if term.op.isdigit()), None)

    def span(self, method: str) -> Term | None:
        return next((term for term in self.terms(method) if not term.op.isdigit()), None)
