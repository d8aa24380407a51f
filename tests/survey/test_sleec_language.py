import json
from contextlib import suppress
from random import Random

import pytest

from helpers import SHARED, needs_shared, refusal, rules_text, tactful, tactful_json, write
from tactful_data import RULES
from tactful_survey.errors import TactfulError
from tactful_survey.sleec import Guard, load_rules, parse_rules

SCALES = "event A event B measure s : scale(low, mid, high) measure r : scale(none, low) constant K = 0"


def violations(rules, *lines, **keys):
    """Each line is (t, event) or (t, event, measures)."""
    write("r.sleec", rules_text(rules, **keys))
    steps = [dict(zip(("t", "event", "measures"), line, strict=False)) for line in lines]
    write("t.jsonl", "\n".join(map(json.dumps, steps)))
    result = tactful("rules", "audit", "--rules", "r.sleec", "--trace", "t.jsonl", "--json", code=None)
    found = [(v["rule"], v["t"]) for v in json.loads(result.stdout)["violations"]]
    assert result.exit_code == bool(found)
    return found


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"),
    [
        *{"ALMI": 33, "aspen": 23, "Autocar": 27, "DRESSASSIST": 31, "firefighter": 7}.items(),
        *{"conflict_explain2": 5, "LEGOS-SLEEC-ALMI-Example": 8}.items(),
    ],
)
def test_public_files_load(name, count):
    assert tactful_json("rules", "check", SHARED / f"sleec/files/{name}.sleec", "--syntax-only")["rules"] == count


@pytest.mark.parametrize(
    ("rule", "trace", "expected"),
    [
        ("when A then B", [(1, "A"), (1, "B")], []),
        ("when A then B", [(1, "B"), (1, "A")], []),
        ("when A then B", [(1, "A"), (2, "B")], [1]),
        ("when A then B within 1 minute", [(0, "A"), (60, "B")], []),
        ("when A then B within 5 seconds", [(0, "A"), (4, "C")], []),
        ("when A then B within 5 seconds", [(0, "A"), (1, "A"), (9, "C")], [5, 6]),
        ("when A then B within 5 seconds", [(0, "A"), (1, "A"), (3, "B"), (9, "C")], []),
        ("when A then B within [2 seconds, 3 seconds]", [(0, "A"), (1, "B"), (4, "B")], [3]),
        ("when A then not B within 2 seconds", [(0.1, "A"), (2.1, "B"), (2.2, "B")], [2.1]),
        ("when A then not B eventually", [(0, "B"), (1, "A"), (1e6, "B")], [1e6]),
        ("when A then B eventually otherwise C", [(0, "A"), (1e6, "A")], []),
        ("when A then not A", [(3, "A")], [3]),
        ("when A then B within 2 seconds otherwise C within 1 seconds", [(0, "A"), (3, "C"), (9, "B")], []),
        ("when A then B within 2 seconds otherwise C within 1 seconds", [(0, "A"), (1, "C"), (9, "B")], [3]),
        (
            "when A then B within 2 seconds otherwise {C unless p}",
            [(0, "A", {"p": False}), (1, "C", {"p": True}), (9, "B", {"p": False})],
            [],
        ),
        ("when A then B within 2 minutes else { C within 1 minutes }", [(0, "A"), (50, "C"), (999, "B")], []),
        ("when A then B within 2 minutes else { C within 1 minutes }", [(0, "A"), (99, "B"), (999, "B")], []),
        ("when A then B within 2 minutes else { C within 1 minutes }", [(0, "A"), (99, "C"), (999, "B")], [120]),
        ("when A then B within 2 minutes else { C within 1 minutes }", [(0, "A"), (99, "C")], []),
        ("when A then B else C", [(0, "A")], [0]),
        ("when A then B else {C unless p}", [(0, "A", {"p": True})], []),
        ("when A then B else C else B within 3 seconds", [(0, "A"), (4, "B")], [3]),
        ("when A then not B eventually else not C eventually", [(0, "A"), (1, "B"), (2, "B"), (3, "C")], [3]),
        ("when A then not B within 2 seconds else C within 5 seconds", [(0, "A"), (1, "B"), (9, "C")], [5]),
        ("when A then B within 2 seconds otherwise {B} else C within 1 seconds", [(0, "A"), (1, "C"), (9, "B")], []),
        ("when A then B within 2 seconds otherwise B else C within 1 seconds", [(0, "A"), (1, "C"), (9, "B")], [3]),
        ("when A and p then not B within 9 seconds", [(0, "A", {"p": True}), (1, "B", {"p": False})], [1]),
        ("when A then B unless p then C unless n > 1", [(0, "A", {"p": True, "n": 2})], []),
        ("when A then B unless p then {C unless n > 1}", [(0, "A", {"p": False, "n": 2})], [0]),
        ("when A then not B within (10 - ({n} * 2)) seconds", [(0, "A", {"n": 3}), (4, "B"), (5, "B")], [4]),
    ],
)
def test_meaning(rule, trace, expected):
    assert violations(f"R {rule}", *trace) == [("R", t) for t in expected]


def test_the_guard_bans_one_side_of_an_else_only_when_the_other_is_lost():
    guard = Guard(parse_rules(rules_text("R when A then not B within 9 seconds else not C within 5 seconds")), {})
    guard.observe(0, "A")
    assert guard.bans(1, ("B",)) == guard.bans(1, ("C",)) == ()
    assert {(ban.event, ban.until) for ban in guard.bans(1, ("B", "C"))} == {("B", 5), ("C", 5)}
    guard.observe(2, "C")
    assert [str(ban) for ban in guard.bans(7, ("B",))] == ["R bans B until t=9.0"]
    assert guard.bans(7, ("C",)) == guard.bans(10, ("B",)) == ()


def test_else_is_still_free_as_a_name():
    rules = "elsewhere when A then else else else\nelse when else then A unless else\nelse_ when A then A"
    book = parse_rules(rules_text(rules, "event A event else measure else : boolean"))
    assert [rule.name for rule in book.rules] == ["elsewhere", "else", "else_"]


def test_scales_ascend_and_may_share_a_level():
    rules = "S when A and s > low then B\nR when A and ({r} >= low) then B within K seconds"
    assert violations(
        rules, (0, "A", {"s": "low", "r": "low"}), (1, "A", {"s": "mid", "r": "none"}), declarations=SCALES
    ) == [
        ("R", 0),
        ("S", 1),
    ]


def test_what_people_also_write():
    declarations = "event notify event Années measure time : numeric measure days : boolean measure order : boolean"
    rules = "r when notify and not days and order and time + 1 > -2 then not Années within 1 minute // rule_end"
    text = rules_text(rules, declarations) + "relation_start mutualExclusive a b relation_end // the end"
    assert len(parse_rules(text).rules) == 1


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("R when Aa then B", "5:8: 'Aa' is not a declared event. Did you mean 'A'?"),
        ("R when A and {pp} then B", "5:15: 'pp' is not a declared measure or constant. Did you mean 'p'?"),
        ("R when A and (p and p or p) then B", "5:23: 'and' and 'or' are mixed without brackets"),
        ("R when A and p or p then B", "mixed without brackets"),
        ("R when A and {n} then B", "a boolean value is needed"),
        ("R when A and ({p} > 1) then B", "a numeric value is needed"),
        ("R when A and (1 + 1) then B", "a condition is needed"),
        ("R when p then B", "'p' is a measure"),
        ("R When A then B", "5:3: expected 'when', but found 'When'. Did you mean 'when'?"),
        ("R when A then B unles {p}", "5:17: 'unles' is neither a keyword nor a rule. Did you mean 'unless'?"),
        ("R when A then B els C", "'els' is neither a keyword nor a rule. Did you mean 'else'?"),
        ("R when A then B within 5 secs", "Did you mean 'second"),
        ("R when A then B within 1.5 seconds", "only whole numbers"),
        ("R when A then B; ", "5:16: ';' is not SLEEC"),
    ],
)
def test_errors_give_line_column_and_cause(rules, message):
    assert message in refusal("rules", "check", write("bad.sleec", rules_text(rules)), "--syntax-only")


def test_scale_mistakes():
    with pytest.raises(TactfulError, match=r"'hihg' is not a declared level of this scale. Did you mean 'high'"):
        parse_rules(rules_text("R when A and s = hihg then B", SCALES))
    with pytest.raises(TactfulError, match="compared with one of its levels"):
        parse_rules(rules_text("R when A and s = 1 then B", SCALES))
    assert "'high' is not on this scale" in parse_rules(rules_text("R when A and r = high then B", SCALES)).warnings[0]


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: f"R when A and {'(' * n}p{')' * n} then B",
        lambda n: f"R when A and {'not ' * (n + 1)}p then B",
        lambda n: "R when A then B" + " otherwise B" * n,
        lambda n: "R when A then B" + " else B" * n,
        lambda n: "R when A then B" + " unless p then {B eventually" * n + "}" * n,
        lambda n: f"R when A and {'(not ' * n}{{p}}{')' * n} then B",
    ],
)
def test_nesting_has_a_limit(nest):
    guard = Guard(parse_rules(rules_text(nest(100))), {"p": True})
    assert guard.bans(0, ("A",)) == ()
    for depth in (101, 20_000):
        with pytest.raises(TactfulError, match="nested more than 100 deep"):
            parse_rules(rules_text(nest(depth)))


def test_size_has_a_limit():
    assert "1 MB" in refusal("rules", "check", write("big.sleec", RULES["default"].read_text() + " " * 1_000_000))


def test_a_file_from_notepad_is_the_same_file():
    saved = write("notepad.sleec", "\ufeff\r\n" + RULES["default"].read_text().replace("\n", "\r\n\r\n"))
    assert load_rules(saved).fingerprint == load_rules(RULES["default"]).fingerprint
    saved.write_bytes(RULES["default"].read_text().encode("utf-16"))
    assert "Save it as UTF-8" in refusal("rules", "check", saved)


def test_mutated_files_load_or_give_a_message():
    rng, loaded = Random(1), 0
    words = load_rules(RULES["default"]).text.replace("(", " ( ").replace(")", " ) ").split()
    extras = [
        "[",
        "]",
        ",",
        "otherwise",
        "else",
        "scale(a)",
        "-",
        "*",
        "true",
        "9" * 5000,
        "\0",
        "é",
        "concern_start",
        "{",
        "",
    ]
    for _ in range(1200):
        mutant = words[:]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(mutant))
            mutant[at : at + rng.choice([0, 1, 1, 2, 999])] = [rng.choice(rng.choice([words, extras]))]
        try:
            book = parse_rules(" ".join(mutant))
        except TactfulError as error:
            assert error.message.startswith("rules:1:")
        else:
            loaded += 1
            with suppress(TactfulError):
                measures = {name: kind[0] if isinstance(kind, tuple) else True for name, kind in book.measures.items()}
                Guard(book, measures).bans(0, tuple(book.events))
    assert loaded > 5


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        ('{"t": 2, "event": "B"}\n{"t": 1, "event": "B"}', "t.jsonl:2: t goes back"),
        ('{"t": 1, "event": "A"}', "t.jsonl:1: the rule R reads 'p', which has no value yet"),
        ('\n{"t": 1, "event": "A", "measures": {"p": 3}}', "t.jsonl:2: measures.p: 3 is not boolean"),
        ('{"t": NaN, "event": "A"}', "t.jsonl:1: t:"),
        ('{"t": 1, "event": "a"}', "letter case counts"),
        ("{oops", "t.jsonl:1: Invalid JSON"),
    ],
)
def test_bad_traces(trace, message):
    write("r.sleec", rules_text("R when A and p then B"))
    assert message in refusal("rules", "audit", "--rules", "r.sleec", "--trace", write("t.jsonl", trace))
