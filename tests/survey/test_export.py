import json
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from helpers import exported, make_study, play, read_csv, refusal, tactful, write
from tactful_agent.interview import Interview

ANSWERS = {"q01": 7, "q02": 4, "q07": 6, "q08": 2, "q05": 3, "q06": "na", "q09": "ignored", "q10": "skipped"}
SIGNED = {"first": -3, "labels": ["No", "-2", "-1", "=0", "+1", "+2", "Sí"]}


def read_back(data, kind, layout="wide"):
    """Export, and read the file with somebody else's reader."""
    out = f"out.{kind}"
    tactful("export", "--data", data, "--out", out, "--layout", layout)
    if kind == "json":
        return pd.DataFrame(json.loads(Path(out).read_text())["rows"])
    if kind == "sav":
        return pyreadstat.read_sav(out)[0]
    return (pd.read_csv if kind == "csv" else pd.read_excel)(out, dtype={"participant": str})


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", ["csv", "xlsx", "sav", "json"])
def test_every_format_reads_back(data, kind):
    play(data, ANSWERS, participant="007")
    before = snapshot(data)
    (row,) = read_back(data, kind).to_dict("records")
    assert (row["participant"], row["condition"], bool(row["completed"])) == ("007", "default", True)
    assert (row["q01"], row["q08"]) == (7, 2)
    assert (row["usability"], row["enjoyment"]) == (5.5, 6.0)  # (7 + 4) / 2, and (6 + (8 - 2)) / 2
    assert all(pd.isna(row[name]) for name in ("q06", "q09", "q10", "q03", "engrossment", "total"))
    causes = [row[f"{item}_outcome"] for item in ("q01", "q06", "q09", "q10", "q03")]
    assert causes == ["valid", "na", "ignored", "skipped", "never_asked"]
    long = read_back(data, kind, "long")
    assert len(long) == 14 and long["requested"].all()
    assert dict(long.dropna(subset="value")[["item", "value"]].values) == {
        "q01": 7,
        "q02": 4,
        "q07": 6,
        "q08": 2,
        "q05": 3,
    }
    assert snapshot(data) == before


@pytest.mark.parametrize("kind", ["csv", "xlsx", "sav", "json"])
def test_no_playthroughs_give_an_empty_table(data, kind):
    data.mkdir()
    for layout in ("wide", "long"):
        assert len(read_back(data, kind, layout)) == 0
        Path(f"out.{kind}").unlink()


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_the_codebook_describes_every_column(data, layout):
    play(data, ANSWERS)
    columns = list(exported(data, "--layout", layout)[0])
    assert [row["column"] for row in read_csv("out.codebook.csv") if row["description"]] == columns
    read_back(data, "xlsx", layout)
    assert list(pd.read_excel("out.xlsx", "codebook")["column"]) == columns


def test_spss_has_labels(data):
    play(data, ANSWERS)
    read_back(data, "sav")
    meta = pyreadstat.read_sav("out.sav")[1]
    assert meta.column_names_to_labels["q07"] == "I think the game is fun."
    assert meta.variable_value_labels["q07"][7] == "Strongly Agree"


def test_spss_without_its_extra(data, monkeypatch):
    play(data, {})
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert '".[spss]"' in refusal("export", "--data", data, "--out", "out.sav")


def test_the_total_needs_all_eighteen_items(data):
    play(data, lambda _: 7, make_study())
    assert exported(data)[0]["total"] == "60.0"  # eight subscales of 7, and enjoyment (7 + 1) / 2


def test_a_signed_scale_is_reversed_about_zero(data):
    items = [
        {"id": "up", "text": "a", "subscale": "mood"},
        {"id": "down", "text": "b", "subscale": "mood", "reversed": True},
    ]
    play(data, {"up": 0, "down": -3}, make_study(items=items, scale=SIGNED, instrument={"subscales": {"mood": "Mood"}}))
    assert [exported(data)[0][name] for name in ("up", "down", "mood")] == ["0", "-3", "1.5"]


# What has gone wrong for people who run studies. The held key, Esc and the window are in test_window.py.


def test_an_aborted_run_has_the_same_columns(data):
    play("whole", ANSWERS)
    Interview(data=data).consent(0, True)
    (aborted,) = exported(data)
    assert list(aborted) == list(exported("whole")[0]) and aborted["completed"] == "FALSE"


def test_a_reused_id_is_pointed_out_and_overwrites_nothing(data):
    for participant, value in (("P1", 1), ("p1 ", 2), ("P2", 3)):
        play(data, {"q01": value}, participant=participant)
    assert "'P1' is reused" in tactful("export", "--data", data, "--out", "out.csv").stderr
    assert [(row["q01"], row["id_reused"]) for row in read_csv("out.csv")] == [
        ("1", "TRUE"),
        ("2", "TRUE"),
        ("3", "FALSE"),
    ]


def test_ids_are_text(data):
    assert play(data, {}).participant[0].isalpha()
    play(data, {}, participant="007")
    read_back(data, "xlsx")
    assert openpyxl.load_workbook("out.xlsx")["data"]["B3"].value == "007"


def test_accents_survive_excel_and_pandas(data):
    play(data, {}, participant="Jose\u0301")
    assert read_back(data, "csv").columns[0] == "playthrough"
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf") and read_csv("out.csv")[0]["participant"] == "José"


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_the_csv(data, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    play(data, ANSWERS, participant="José")
    exported(data)
    code = 'd <- read.csv("out.csv", fileEncoding="UTF-8-BOM"); '
    code += "cat(names(d)[1], d$participant, d$enjoyment + 1, !d$completed)"
    assert subprocess.check_output(["Rscript", "-e", code], encoding="utf-8") == "playthrough José 7 FALSE"


def test_output_is_the_same_in_every_locale(data, monkeypatch):
    play(data, ANSWERS, participant="Жanna")
    exported(data)
    for name, value in {
        "LC_ALL": "C",
        "LANG": "de_DE",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "TZ": "Asia/Tokyo",
    }.items():
        monkeypatch.setenv(name, value)
    shutil.copytree(data, "plain")
    subprocess.run([sys.executable, "-m", "tactful_game", "export", "--data", "plain", "--out", "c.csv"], check=True)
    assert Path("c.csv").read_bytes() == Path("out.csv").read_bytes()


def test_text_stays_text_and_minus_three_a_number(data):
    play(data, {"i1": -3}, make_study(items=["@SUM(A1)"], scale=SIGNED), participant="=1+1")
    (row,) = exported(data, "--layout", "long")
    assert (row["participant"], row["wording"], row["value"]) == ("'=1+1", "'@SUM(A1)", "-3")
    read_back(data, "xlsx")
    sheet = openpyxl.load_workbook("out.xlsx")["data"]
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("B2", "E2")] == [("=1+1", "s"), (-3, "n")]


def test_an_id_never_becomes_a_path(data):
    play(data, {}, participant="../../CON: a/b")
    assert len(list(data.glob("*.json"))) == 1


def test_times_have_a_zone(data):
    play(data, ANSWERS)
    times = [exported(data)[0]["started_at"], exported(data, "--layout", "long")[0]["asked_at"]]
    started, asked = map(datetime.fromisoformat, times)
    assert started.utcoffset() is not None and (asked - started).total_seconds() == 10


def test_the_order_is_shuffled_and_stored(data):
    shown = [" ".join(p.item for p in play(data, {}, seed=seed).prompts) for seed in range(3)]
    assert [row["item_order"] for row in exported(data)] == shown and len(set(shown)) == 3


# Several PCs


def test_a_playthrough_found_twice_counts_once_by_its_fullest_copy(data):
    def answer(_):
        if not Path("early").exists():
            shutil.copytree(data, "early")
        return 5

    play(data, answer, saving="at_once")
    shutil.copytree(data, data / "copy of a copy")
    for folders in (("early", data), (data, "early")):
        (row,) = exported(folders[0], "--data", folders[1])
        assert row["visual"] == "5.0" and row["id_reused"] == "FALSE"


def test_different_wordings_never_share_a_column(data):
    subscale = {"subscales": {"s": "S"}}
    for value, text in enumerate(("It is fun.", "It is dull.", "It is fun."), 1):
        play(data, {"i1": value}, make_study(items=[{"id": "i1", "text": text, "subscale": "s"}], instrument=subscale))
    assert 'i1_v2 holds the wording "It is dull."' in tactful("export", "--data", data, "--out", "o.csv").stderr
    rows = [(row["i1"], row["i1_v2"], row["s"], row["s_v2"]) for row in read_csv("o.csv")]
    assert rows == [("1", "", "1.0", ""), ("", "2", "", "2.0"), ("3", "", "3.0", "")]
    assert [row["item"] for row in exported(data, "--layout", "long")] == ["i1", "i1_v2", "i1"]


def test_an_item_cannot_take_a_fixed_columns_name(data):
    play(data, {"condition": 2}, make_study(items=[{"id": "condition", "text": "a"}]))
    assert [read_back(data, "sav")[name][0] for name in ("condition", "condition_v2")] == ["only", 2]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: "{}",
        lambda text: "[" * 100_000,
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"value": 7', '"value": 99'),
        lambda text: text.replace('"format": 3, "id"', '"format": 4, "id"'),
    ],
)
def test_a_damaged_file_is_named_and_the_rest_exported(data, damage):
    play(data, ANSWERS)
    (path,) = data.iterdir()
    path.write_text(damage(path.read_text()))
    play(data, ANSWERS, participant="sound")
    before = snapshot(data)
    assert path.name in tactful("export", "--data", data, "--out", "out.csv", code=1).stderr
    assert [row["participant"] for row in read_csv("out.csv")] == ["sound"] and snapshot(data) == before


def test_other_files_in_the_folder_do_no_harm(data):
    play(data, ANSWERS)
    (stored,) = data.iterdir()
    write(data / f".{stored.name}.0a.tmp", "{")
    for _ in range(2):
        tactful("export", "--data", data, "--out", data / "export.json")
    assert "is a stored playthrough" in refusal("export", "--data", data, "--out", stored)
    assert len(exported(data)) == 1


def test_pilots_stay_out_unless_asked_for(data):
    play(data, {}, pilot=True)
    assert exported(data) == [] and exported(data, "--include-pilots")[0]["pilot"] == "TRUE"


def test_mistakes_leave_an_earlier_export_whole(data, monkeypatch):
    play(data, ANSWERS)
    before = exported(data)
    assert "must end in .csv" in refusal("export", "--data", data, "--out", "out.txt")
    assert "typo: cannot be read as a data folder" in refusal("export", "--data", "typo", "--out", "out.csv")

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    tactful("export", "--data", data, "--out", "out.csv", "--layout", "long", code=1)
    assert read_csv("out.csv") == before and not list(Path().glob(".*.tmp"))
