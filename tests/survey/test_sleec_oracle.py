"""The evaluator against a naive reading of the language, on random rules and traces."""

from math import inf

from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import rules_text
from tactful_survey.sleec import Guard, Step, audit, parse_rules

events = st.sampled_from("ABC")
# A condition is its SLEEC text with the same thing in Python.
conditions = st.recursive(
    st.sampled_from([("{p}", "p"), ("true", "True"), ("({n} > 1)", "n > 1"), ("(({n} * 2) <> 2)", "n * 2 != 2")]),
    lambda inner: (
        inner.map(lambda c: (f"(not {c[0]})", f"not ({c[1]})"))
        | st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(
            lambda x: (f"({x[0][0]} {x[1]} {x[2][0]})", f"({x[0][1]}) {x[1]} ({x[2][1]})")
        )
    ),
    max_leaves=3,
)
windows = st.sampled_from([(0, 0), (0, 0), (0, 1), (0, 3), (1, 2), (2, 2), (0, inf)])


def bodies(depth):
    inner = st.none() if depth == 0 else st.none() | bodies(depth - 1)
    return st.tuples(st.booleans(), events, windows, inner, inner, st.lists(st.tuples(conditions, inner), max_size=2))


def choices(depth):
    """Chains of `else`, mostly of bans, with no `otherwise`."""
    other = st.none() if depth == 0 else choices(depth - 1)
    return st.tuples(st.sampled_from([True, True, False]), events, windows, st.none(), other, st.just([]))


rule_lists = st.lists(st.tuples(events, conditions, bodies(2) | choices(1) | choices(2)), min_size=1, max_size=3)
measures = st.fixed_dictionaries({"p": st.booleans(), "n": st.integers(0, 3)})
traces = st.lists(st.tuples(st.integers(0, 10), events, measures), min_size=1, max_size=12).map(
    lambda steps: sorted(steps, key=lambda step: step[0])
)


def body_text(body):
    forbids, event, (start, end), otherwise, alternative, defeaters = body
    text = "not " * forbids + event
    text += " eventually" if end == inf else f" within [{start} seconds, {end} seconds]" if end else ""
    text += f" otherwise {{{body_text(otherwise)}}}" if otherwise else ""
    text += f" else {{{body_text(alternative)}}}" if alternative else ""
    return text + "".join(f" unless {c[0]}" + (f" then {{{body_text(b)}}}" if b else "") for c, b in defeaters)


def book_of(rules):
    lines = [f"R{n} when {event} and {c[0]} then {body_text(body)}" for n, (event, c, body) in enumerate(rules)]
    return parse_rules(rules_text("\n".join(lines)))


def naive(body, t, values, trace):
    *demand, alternative, defeaters = body
    if winners := [inner for condition, inner in defeaters if eval(condition[1], dict(values))]:
        return naive(winners[-1], t, values, trace) if winners[-1] else set()
    first = naive_demand(*demand, t, trace)
    if not alternative:
        return first
    second = naive(alternative, t, values, trace)
    if not first or not second:
        return set()
    since = max(min(first)[0], min(second)[0])
    breaches = {v for v in first | second if v[0] >= since and v[2] == "banned"}
    if any(v[0] == since for v in breaches):
        return breaches
    return breaches | {next(v for v in (*first, *second) if v[0] == since)}


def naive_demand(forbids, event, window, otherwise, t, trace):
    start, end = window
    seen = {when for when, what, _ in trace if what == event and t + start <= when <= t + end}
    due = t + end <= trace[-1][0]
    if otherwise:
        then = [values for when, _, values in trace if when <= t + end][-1]
        return naive(otherwise, t + end, then, trace) if due and bool(seen) == forbids else set()
    if forbids:
        return {(when, event, "banned") for when in seen}
    return {(t + end, event, "missed")} if due and not seen else set()


def oracle(rules, trace):
    return {
        (f"R{number}", *violation)
        for number, (trigger, condition, body) in enumerate(rules)
        for t, event, values in trace
        if event == trigger and eval(condition[1], dict(values))
        for violation in naive(body, t, values, trace)
    }


@settings(max_examples=400)
@given(rule_lists, traces)
def test_the_evaluator_agrees_with_the_oracle(rules, trace):
    found = audit(book_of(rules), [Step(*step) for step in trace])
    assert {(v.rule, v.t, v.event, v.kind) for v in found} == oracle(rules, trace)


@settings(max_examples=400)
@given(rule_lists, traces, st.integers(1, 3), events, measures)
def test_what_the_guard_allows_breaks_no_ban(rules, trace, later, event, now):
    live, t = {}, trace[-1][0] + later
    guard = Guard(book_of(rules), live)
    for when, what, values in trace:
        live.update(values)
        guard.observe(when, what)
    live.update(now)
    banned = any(v[1:] == (t, event, "banned") for v in oracle(rules, [*trace, (t, event, now)]))
    verdict = guard.bans(t, (event,))
    assert verdict == guard.bans(t, (event,))
    if "otherwise" in guard.book.text:
        assert verdict or not banned  # the guard also heeds a ban that has a fallback
    else:
        assert bool(verdict) == banned
