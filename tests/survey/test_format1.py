"""Files as release 0.1.0 wrote them. Every release must open them whole."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from driver import Window
from helpers import ROOT, exported, read_csv, tactful, tactful_json, write
from tactful_game.desktop.settings import Settings, load_settings
from tactful_survey.storage.store import app_folder


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/format1", tmp_path, dirs_exist_ok=True)


def test_the_answers_come_out_and_the_erased_participant_stays_out():
    rows = exported("answers", "--data", "old-copy", "--include-pilots")
    columns = ("participant", "condition", "completed", "pilot", "relaxed", "tense", "calm", "tense_outcome")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("P1", "at the end", "FALSE", "FALSE", "", "1", "", "valid"),
        ("P2", "learned", "TRUE", "FALSE", "2", "-1", "1.5", "valid"),
        ("José 3", "learned", "TRUE", "FALSE", "0", "", "", "skipped"),
        ("P4", "at the end", "TRUE", "TRUE", "1", "1", "0.0", "valid"),
    ]
    assert rows[0]["settings"].endswith("speed=fast@2")
    assert exported("old-copy")[0]["participant"] == "P5"


def test_the_undo_and_the_simulated_playthrough_are_there():
    rows = exported("answers", "--layout", "long", "--include-simulated")
    assert [(row["value"], row["undos"]) for row in rows if row["participant"] == "P1"] == [("1", "1")]
    assert {row["participant"] for row in rows if row["simulated"] == "TRUE"} == {"S6"}


def test_the_traces_replay():
    assert tactful_json("rules", "audit", "--data", "answers", "--rules", "rules.sleec")["violations"] == []


def test_the_study_gives_the_same_conditions_and_fingerprints():
    checked = tactful("study", "check", "study.toml").stdout
    assert "learned: policy f9c99ae06723f3f7, rules f5d5e8cad8837a4e, participants 2, 3, 5, 7, 10, 11" in checked


def test_the_policy_and_the_players_play():
    files = ("--policy", "policy.json", "--players", "players.toml", "--rules", "rules.sleec")
    assert tactful_json("evaluate", *files, "--episodes", 20)["valid"] > 5


def test_the_settings_are_kept():
    app_folder().mkdir(parents=True)
    shutil.copy("settings.json", app_folder())
    assert load_settings() == Settings(speed="slow", high_contrast=True)


def test_an_old_note_hides_only_what_it_lists():
    earlier = next(Path("old-copy").iterdir()).read_text().replace('"a2b7e64d', '"00000000')
    write("answers/another.json", earlier)
    said = tactful("export", "--data", "answers", "--data", "old-copy", "--out", "out.csv").stderr
    assert [row["playthrough"][:8] for row in read_csv("out.csv") if row["participant"] == "P5"] == ["00000000"]
    assert "'P5' was erased once, but not its playthrough 00000000" in said


def test_a_full_width_id_is_exported_as_stored_and_found_in_any_width():
    (old,) = Path("old-copy").iterdir()
    name = sha256("p５".encode()).hexdigest()[:16] + old.name[16:]
    write(f"wide/{name}", old.read_text().replace('"P5"', '"P\\uff15"'))
    write(f"wide/{name.replace('a2b7e64d', '00000000')}", "")
    tactful("export", "--data", "wide", "--out", "out.csv", code=1)
    assert [row["participant"] for row in read_csv("out.csv")] == ["P５"]
    window = Window(Path("wide"), "study.toml")
    window.type("P5")
    window.press("return")
    assert "Use it anyway" in window.offered()
    assert "2 playthrough(s)" in tactful("erase", "P5", "--data", "wide", "--yes").stdout
