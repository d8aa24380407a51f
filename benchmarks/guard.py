"""Verdicts, and the commands for rule files."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.measure import Row, tactful
from tactful_data import RULES
from tactful_survey.sleec import Guard
from tactful_survey.vocabulary import MEASURES, UNREQUESTED_PROMPT, load_game_rules

VERDICTS = 5000


def many_rules(count: int) -> Path:
    """The default rules, with more that every verdict has to try."""
    rng = Random(0)
    extra = "".join(
        f"X{n} when QuestionReady and ({{promptsInRun}} > {rng.randint(20, 99)}) then not Ask "
        f"unless ({{{rng.choice(['inMenu', 'requested'])}}} or ({{ignoredInARow}} < {rng.randint(1, 5)}))\n"
        for n in range(count - len(load_game_rules().rules))
    )
    return _with_defaults(f"{count}.sleec", extra)


def timed_rules(count: int) -> Path:
    """The default rules, with more whose windows overlap, fall back or leave a choice."""
    rng = Random(0)
    endings = ("", "otherwise not StopRequested within 2 seconds", "else not Ask within 9 seconds")
    extra = "".join(
        f"X{n} when {rng.choice(['LevelLost', 'QuestionAnswered', 'QuestionIgnored'])} "
        f"then not AskUnrequested within {rng.randint(1, 300)} seconds {rng.choice(endings)}\n"
        for n in range(count - len(load_game_rules().rules))
    )
    return _with_defaults(f"timed-{count}.sleec", extra)


def _with_defaults(name: str, extra: str) -> Path:
    Path(name).write_text(RULES["default"].read_text().replace("rule_end", extra + "rule_end"))
    return Path(name)


def verdict_microseconds(rules: str | Path, *, fresh: bool) -> float:
    """Fresh measures have never been seen before, so no kept answer helps."""
    rng, measures = Random(0), {}
    guard = Guard(load_game_rules(rules), measures)
    cases = [
        {name: rng.random() < 0.3 if kind == "boolean" else rng.random() * 9 for name, kind in MEASURES.items()}
        for _ in range(VERDICTS if fresh else 50)
    ]
    began = time.perf_counter()
    for number in range(VERDICTS):
        measures.update(cases[number % len(cases)])
        guard.bans(number, UNREQUESTED_PROMPT)
    return (time.perf_counter() - began) / VERDICTS * 1e6


def rows() -> Iterator[Row]:
    large = many_rules(400)
    for name, rules, most in (("default", "default", 20), ("400", large, 1000)):
        for cases, fresh in (("new measures", True), ("50 recurring cases", False)):
            yield Row(f"A verdict, {name} rules, {cases}", verdict_microseconds(rules, fresh=fresh), "µs", most)
        yield tactful("rules", "check", rules).row(f"`rules check`, {name} rules")
    yield tactful("rules", "check", timed_rules(2000)).row("`rules check`, 2,000 rules with time windows")
    yield tactful("rules", "check", many_rules(8000), code=1).row("Refusing to rehearse 8,000 rules")
    yield tactful("rules", "check", many_rules(8000), "--syntax-only").row("`rules check --syntax-only`, 8,000 rules")
    yield tactful("rules", "check", many_rules(20_000), code=1).row("Refusing a 2 MB rule file")
    lines = (json.dumps({"t": n, "event": ("LevelLost", "StoreAnswer")[n % 2]}) for n in range(200_000))
    Path("trace.jsonl").write_text("\n".join(lines))
    yield tactful("rules", "audit", "--trace", "trace.jsonl").row("`rules audit`, a trace of 200,000 events")
