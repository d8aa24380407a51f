import csv
import json
from pathlib import Path

import pytest
import tomli_w
from click.testing import CliRunner

from tactful_agent.interview import Interview
from tactful_data import EXAMPLE_STUDY, RULES
from tactful_game.cli import main

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
EXAMPLE = EXAMPLE_STUDY / "study.toml"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference folder is absent")


def tactful(*arguments, code=0, stdin=None):
    """Run a command as a user would. A traceback fails the test."""
    result = CliRunner().invoke(main, [str(a) for a in arguments], input=stdin, catch_exceptions=False)
    assert code in (result.exit_code, None), result.output
    return result


def tactful_json(*arguments, code=0):
    return json.loads(tactful(*arguments, "--json", code=code).stdout)


def refusal(*arguments):
    """The one message that a mistake gives."""
    result = tactful(*arguments, code=1)
    assert result.stdout == ""
    assert result.stderr.count("Error:") == 1
    return result.stderr


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(data, *options):
    tactful("export", "--data", data, "--out", "out.csv", *options)
    return read_csv("out.csv")


def rules_text(rules, declarations="event A event B event C measure p : boolean measure n : numeric"):
    return f"def_start\n{declarations}\ndef_end\nrule_start\n{rules}\nrule_end\n"


def edited_rules(old, new, name="edited.sleec"):
    text = RULES["default"].read_text()
    assert old in text
    return write(name, text.replace(old, new))


def make_study(name="study.toml", items=None, scale=None, instrument=None, policy="eager", rules="default", **keys):
    """A study with one condition. `items` gives it an instrument of its own."""
    if items:
        items = [{"id": f"i{n}", "text": item} if isinstance(item, str) else item for n, item in enumerate(items, 1)]
        own = {"name": "Own", "scale": scale or {"labels": list("abcde")}, "item": items} | (instrument or {})
        keys["instrument"] = write(f"{name}.instrument.toml", tomli_w.dumps(own)).name
    study = {
        "name": "Test",
        "consent": {"version": "v1", "text": "May I?"},
        "condition": [{"name": "only", "policy": policy, "rules": str(rules)}],
    }
    return write(name, tomli_w.dumps(study | keys))


def play(data, replies, study=None, finish=True, seconds=3.0, **options):
    """A playthrough in which the player asks for every item. `replies` maps an id to a value or an outcome."""
    options.setdefault("saving", "at_close" if finish else "at_once")
    talk = Interview(study, data=data, **options)
    talk.consent(0, True)
    talk.enter(1, "rally")
    talk.enter(9, "menu", final=True)
    talk.request(10)
    talk.update(10)
    while talk.prompt:
        reply = replies(talk.item.id) if callable(replies) else replies.get(talk.item.id, "skipped")
        talk.reply(talk.now + seconds, *((reply,) if isinstance(reply, str) else ("valid", reply)))
        talk.update(talk.now)
    if finish:
        talk.close(talk.now)
    return talk


def block_study(*blocks, policy="eager", rules="default", **keys):
    """A study of blocks. Each is (when, items) or (when, items, more keys), and is named for its place: b1, b2..."""
    entries = []
    for number, (when, items, *more) in enumerate(blocks, 1):
        items = [{"id": item, "text": item} if isinstance(item, str) else item for item in items]
        instrument = {"name": f"B{number}", "scale": {"labels": list("abcde")}, "item": items}
        path = write(f"b{number}.toml", tomli_w.dumps(instrument))
        entries.append({"id": f"b{number}", "instrument": path.name, "when": when} | dict(*more))
    return make_study(block=entries, policy=policy, rules=rules, **keys)
