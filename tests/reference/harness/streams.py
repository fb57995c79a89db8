"""Random runs of a subject."""

from dataclasses import replace
from random import Random

from interpreter.moment import Event
from interpreter.syntax import SECOND, is_step

from .compare import order_across_keys_is_open
from .subject import NO_LIMIT, SETTINGS, Run, Subject, time_of


def random_run(subject: Subject, random: Random) -> Run:
    """Few keys, values and seconds, so that events collide with each other and with deadlines."""
    named = [term.op[0] for term in subject.whole().walk() if is_step(term)]
    types = sorted({*named, random.choice("abcd")})
    weights = [random.choice((1, 3, 6)) if each in named else 1 for each in types]
    keys = random.choice(("x", "x", "xy", "xxxyz"))
    gaps = random.choice(((0, 0, 0, 0, 1), (0, 1), (0, 1, 1, 2, 3), (0, 0, 1, 1, 1, 2, 9)))

    stream: list[Event | int] = []
    now = 0
    for number in range(1, random.choice((8, 20, 40))):
        now += random.choice(gaps) * SECOND
        (kind,) = random.choices(types, weights)
        is_event = random.random() < 0.93
        stream.append(Event(kind, now, random.randint(-1, 4), random.choice(keys), number) if is_event else now)

    settings = {name: random.choice(SETTINGS[name[0]]) for name in subject.setting_names()}
    limited = random.random() < 0.15 and (keys == "x" or not order_across_keys_is_open(subject.whole()))
    run = Run(subject, tuple(stream), settings, random.randint(1, 4) if limited else NO_LIMIT)
    # Rounds of timers never run out of deadlines, and with `every` they multiply the attempts.
    if subject.pattern.uses("every"):
        return replace(run, stream=run.stream[:16], end=max(map(time_of, (0, *run.stream[:16]))) + 12 * SECOND)
    return replace(run, end=now + 60 * SECOND)
