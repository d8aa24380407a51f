"""Files as release 0.2.0 wrote them. Every release must open them whole."""

import shutil
from pathlib import Path

import pytest

from helpers import ROOT, exported, read_csv, tactful, tactful_json
from serving import Client, Server
from tactful_agent.interview import Interview
from tactful_survey.storage.store import app_folder

FOLDERS = "--data", "old-copy", "--data", "hosted"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/format2", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_every_cell_comes_out_as_it_did(layout):
    then, now = read_csv(f"{layout}.csv"), exported("answers", *FOLDERS, "--layout", layout)
    assert [{name: row[name] for name in then[0]} for row in now] == then
    assert {row["participant"] for row in now} > {"007", "P2", "web1"} and "P5" not in str(now)


def test_the_notes_and_traces_still_count():
    flows = tactful_json("report", "--data", "answers", "--data", "old-copy")["flow"]
    assert [(one["condition"], one["withdrew"], one["erased"]) for one in flows] == [("alone", 0, 1), ("asked", 1, 0)]
    assert tactful_json("rules", "audit", "--data", "answers", *FOLDERS)["violations"] == []


def test_a_browsers_token_still_leads_to_its_playthrough():
    (row,) = (row for row in exported("answers") if row["browser"] == "TRUE")
    with Server("answers", "--study", "study/study.toml") as server:
        client = Client(
            server, participant=row["participant"], language="en", token=Path("token.txt").read_text().strip()
        )
        assert "Your answers are erased" in client.withdraw()
    assert row["age"] == "42" and row["playthrough"] not in str(exported("answers"))


def test_the_study_policies_players_and_rhythm_load():
    tactful("study", "check", "study/study.toml")
    for policy, game in (("plain.json", "pong"), ("listening.json", "adventure"), ("shipped", "rhythm.toml")):
        files = "--policy", policy, "--players", "players.toml", "--game", game
        assert tactful_json("evaluate", *files, "--episodes", 50)["valid"] > 3


def test_the_remembered_player_goes_on():
    Interview(data="hosted", remember=True).consent(0, given=False)
    shutil.copy("player.json", next((app_folder() / "players").iterdir()))
    talk = Interview(data="hosted", remember=True)
    assert (talk.participant, talk.session) == (exported("hosted")[0]["participant"], 2)
    assert len(talk.state.order) == 11
