"""The two ways to get a transcript."""

import subprocess
from pathlib import Path

from interpreter.instances import LivingRule
from interpreter.moment import Event
from interpreter.reports import ReportingRule
from interpreter.settings import Settings

from .subject import Run
from .transcript import Response, Transcript, ending_line

FAILURES = ("timed_out", "forbidden", "ended")
LIFECYCLE = ("start_on", "end_on", "end_after", "end_at", "end_when_empty", "during", "max_instances", "on_end")


def interpret(run: Run) -> Transcript:
    settings = Settings(run.methods())
    kind = LivingRule if settings.has(*LIFECYCLE) else ReportingRule
    rule = kind(run.pattern(), run.subject.policy, run.limit, settings)
    responses = []
    for item in run.inputs():
        rule.endings, rule.refusals = [], 0
        if isinstance(item, Event):
            rule.push(item)
        else:
            rule.advance_to(item)
        endings = [
            (key, ending_line(outcome, time, key, [*((each.name, each.event.number) for each in bound), *figures]))
            for outcome, time, key, bound, figures in rule.endings
            if outcome not in FAILURES or run.subject.hears_failures
        ]
        responses.append(Response(endings, rule.refusals > 0, len(rule.pending), len(rule.live_keys())))
    return Transcript(responses)


def execute(program: Path, number: int, runs: list[Run]) -> list[Transcript]:
    """Runs the program's subject of that number. After a crash there are fewer transcripts than runs."""
    commands = "".join(f"{command}\n" for run in runs for command in _commands(number, run))
    try:
        process = subprocess.run([program], input=commands, capture_output=True, text=True, timeout=5 + len(runs) / 4)
    except subprocess.TimeoutExpired as hang:
        return _transcripts((hang.stdout or b"").decode())[: len(runs) - 1] + [Transcript([], crash="no answer")]
    if process.returncode == 0:
        return _transcripts(process.stdout)
    crash = Transcript([], crash=f"exit status {process.returncode}\n{process.stderr}")
    return _transcripts(process.stdout)[: len(runs) - 1] + [crash]


def _commands(number: int, run: Run) -> list[str]:
    def command(item: Event | int) -> str:
        if isinstance(item, int):
            return f"advance {item}"
        return f"push {item.type} {item.time} {item.key} {item.v} {item.number}"

    settings = "".join(f" {name} {value}" for name, value in run.settings.items())
    return [f"rule {number} limit {run.limit}{settings}", *map(command, run.inputs()), "end"]


def _transcripts(output: str) -> list[Transcript]:
    transcripts: list[Transcript] = []
    responses = [Response()]
    for line in output.splitlines():
        match line.split():
            case ["end", *paths]:
                transcripts.append(Transcript(responses[:-1], frozenset(paths)))
                responses = [Response()]
            case ["error"]:
                responses[-1].error = True
            case ["pending", count]:
                responses[-1].pending = int(count)
            case ["keys", count]:
                responses[-1].keys = int(count)
                responses.append(Response())
            case [outcome, time, key, *names]:
                bound = [(name, int(number)) for name, _, number in (each.partition("=") for each in names)]
                responses[-1].endings.append((key, ending_line(outcome, int(time), key, bound)))
    return transcripts
