"""No output replaces something that it should not, and none is cut or left half written."""

import errno
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from helpers import ROOT, exported, make_study, play, read_csv, refusal, tactful

FORMAT1 = ROOT / "tests" / "format1"


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "source", "name", "kind"),
    [
        ("calibrate", "study.toml", "x.toml", "a study"),
        ("calibrate", "mood.toml", "x.toml", "an instrument"),
        ("calibrate", "rules.sleec", "x.toml", "a rule file"),
        ("export", "policy.json", "x.json", "a policy"),
        ("export", "settings.json", "x.json", "the game's settings"),
        ("export", "players.toml", "x.csv", "a players file"),
        ("report", "study.toml", "x.html", "a study"),
    ],
)
def test_another_kind_of_file_is_never_replaced(data, command, source, name, kind):
    play(data, {"q01": 3})
    Path(name).write_bytes(before := (FORMAT1 / source).read_bytes() + b"\n a mistake")
    assert f"{name}: this is {kind}," in refusal(command, "--data", data, "--out", name)
    assert Path(name).read_bytes() == before


def test_exports_and_codebooks_do_not_replace_each_other(data):
    play(data, {"q01": 3})
    for name in ("a.csv", "b.codebook.csv"):
        tactful("export", "--data", data, "--out", name)
    before = contents()
    assert "this is a codebook" in refusal("export", "--data", data, "--out", "a.codebook.csv")
    assert "b.codebook.csv: this is an export" in refusal("export", "--data", data, "--out", "b.sav")
    assert contents() == before


@pytest.mark.parametrize(("command", "name"), [("train", "policy.json"), ("reproduce", "episodes.csv")])
def test_training_does_not_replace_an_export(data, command, name):
    play(data, {"q01": 3})
    tactful("export", "--data", data, "--out", f"out/{name}")
    before = contents("out")
    assert f"{name}: this is an export" in refusal(command, "--out", "out")
    assert contents("out") == before


@pytest.mark.parametrize("name", ["o.csv", "o.xlsx", "o.sav", "o.json", "o.html", "o.toml"])
def test_an_output_replaces_its_own_kind(data, name):
    command = {"o.html": "report", "o.toml": "calibrate"}.get(name, "export")
    versions = set()
    for _ in range(2):
        play(data, {"q01": 3})
        tactful(command, "--data", data, "--out", name)
        versions.add(Path(name).read_bytes())
    assert len(versions) == 2


@pytest.mark.parametrize(("command", "name"), [("export", "o.csv"), ("report", "o.html")])
def test_no_rows_replace_nothing(data, command, name):
    play(data, {"q01": 3}, participant="P1")
    play("pilots", {"q01": 3}, pilot=True)
    play("pilots", {"q01": 3}, participant="P2")
    tactful("erase", "P2", "--data", "pilots", "--yes")
    tactful(command, "--data", data, "--out", name)
    os.utime(name, (2**31 - 1,) * 2)  # clearly after that erasure
    before = contents()
    message = refusal(command, "--out", name)
    assert "tactful-pong" in message and "--data" in message
    message = refusal(command, "--data", "pilots", "--out", name)
    assert str(Path("pilots").absolute()) in message and "--include-pilots" in message
    assert "'Typo'" in refusal(command, "--data", data, "--study", "Typo", "--out", name)
    refusal(command, "--out", f"new-{name}")
    assert contents() == before


@pytest.mark.parametrize("pilot_stays", [False, True])
def test_erasing_the_last_participant_empties_the_outputs(data, pilot_stays):
    play(data, lambda _: 3, participant="P1")
    if pilot_stays:
        play(data, {}, pilot=True)
    tactful("report", "--data", data, "--out", "r.html")
    assert len(exported(data)) == 1
    tactful("erase", "P1", "--data", data, "--yes")
    tactful("report", "--data", data, "--out", "r.html")
    assert exported(data) == [] and "There are no playthroughs" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("locked", ["o.csv", "o.codebook.csv"])
def test_an_export_and_its_codebook_are_replaced_together(data, monkeypatch, locked, earlier):
    play(data, {"q01": 3})
    if earlier:
        tactful("export", "--data", data, "--out", "o.csv")
    before, replace = contents(), os.replace

    def refuse(source, target):
        if Path(target).name == locked:
            raise OSError(errno.EBUSY, "In use")
        replace(source, target)

    monkeypatch.setattr("os.replace", refuse)
    assert f"{locked}: cannot be written" in refusal("export", "--data", data, "--out", "o.csv", "--layout", "long")
    assert contents() == before


@pytest.mark.parametrize("lost", [1, 8, 100, 10**6])
def test_an_spss_file_that_lost_its_end_replaces_nothing(data, monkeypatch, lost):
    play(data, {"q01": 3})
    tactful("export", "--data", data, "--out", "o.sav")
    before, write = contents(), pyreadstat.write_sav

    def write_short(frame, path, **options):
        write(frame, path, **options)
        os.truncate(path, max(Path(path).stat().st_size - lost, 0))

    monkeypatch.setattr("pyreadstat.write_sav", write_short)
    assert "cannot be written" in refusal("export", "--data", data, "--out", "o.sav", "--layout", "long")
    assert contents() == before


@pytest.mark.parametrize("kind", ["xlsx", "sav"])
def test_a_long_text_goes_on_in_further_columns(data, kind):
    talk = play(data, {}, finish=False)
    talk.note_settings(talk.now, **{f"name{n}": "ж" * 30 for n in range(1000)})
    talk.close(talk.now)
    whole = exported(data)[0]["settings"]
    assert "too long for one cell" in tactful("export", "--data", data, "--out", f"o.{kind}").stderr
    frame = pd.read_excel("o.xlsx") if kind == "xlsx" else pyreadstat.read_sav("o.sav")[0]
    assert len(whole) > 32_767 and "".join(frame.filter(regex="^settings").iloc[0]) == whole


@pytest.mark.parametrize("text", ["a;=1+1;", 'a;"=1+1";', "<r>1 & 2</r>"])
def test_text_stays_text_for_any_spreadsheet(data, text):
    play(data, {"i1": 1}, make_study(items=["One\n=2+2;\t@x"]), participant=text)
    (row,) = exported(data, "--layout", "long")
    assert row["participant"].replace("'", "") == text
    for name in ("out.csv", "out.codebook.csv"):
        cells = Path(name).read_text(encoding="utf-8").replace("\t", ";").replace("\n", ";").split(";")
        assert not [cell for cell in cells if cell.lstrip('"').startswith(tuple("=+-@"))]
    tactful("export", "--data", data, "--out", "o.json")
    assert json.loads(Path("o.json").read_text())["rows"][0]["participant"] == text
    tactful("export", "--data", data, "--out", "o.xlsx")
    assert pd.read_excel("o.xlsx")["participant"][0] == text


def test_format_1_leaves_the_new_columns_empty(data):
    shutil.copytree(FORMAT1 / "answers", data)
    assert {(row["failed_saves"], row["study_fingerprint"]) for row in exported(data)} == {("", "")}
    tactful("export", "--data", data, "--out", "long.csv", "--layout", "long")
    assert {(row["shown_seconds"], row["reply_moment"]) for row in read_csv("long.csv")} == {("", "")}
