"""all_of and any_of."""

from .moment import Moment, Scope
from .running import Result, Running, fresh, leftmost_cause, spelled
from .syntax import Term


class Branches(Running):
    waiting: list[Running]

    def awaited(self) -> set[str]:
        return {name for branch in self.waiting for name in branch.awaited()}


@spelled("all_of")
class AllOf(Branches):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.branches = [fresh(branch) for branch in term.args]
        self.waiting = self.branches

    def see(self, moment: Moment, scope: Scope) -> Result:
        results = {branch: branch.see(moment, scope) for branch in self.waiting}
        if failures := [result.failure for result in results.values() if result.failure]:
            return Result(failure=leftmost_cause(failures))
        self.waiting = [branch for branch, result in results.items() if not result.done]
        return Result(took=any(result.took for result in results.values()), done=not self.waiting)

    def bound(self) -> Scope:
        return [binding for branch in self.branches for binding in branch.bound()]


@spelled("any_of")
class AnyOf(Branches):
    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.waiting = [fresh(branch) for branch in term.args]
        self.winner: Running | None = None

    def see(self, moment: Moment, scope: Scope) -> Result:
        results = {branch: branch.see(moment, scope) for branch in self.waiting}
        if moment.opening and any(result.took for result in results.values()):
            results = {branch: result for branch, result in results.items() if result.took}
        for branch, result in results.items():
            if result.done:
                self.winner = branch
                return result
        self.waiting = [branch for branch, result in results.items() if not result.failure]
        if not self.waiting:
            return Result(failure=leftmost_cause([result.failure for result in results.values() if result.failure]))
        return Result(took=any(result.took for result in results.values()))

    def bound(self) -> Scope:
        return self.winner.bound() if self.winner else []
