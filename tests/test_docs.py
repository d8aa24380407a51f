"""The manual's commands and samples run, in the order in which each page gives them."""

import re
import shlex
from dataclasses import fields
from itertools import cycle

import pygame
import pytest

from helpers import ROOT, tactful, write
from host import key_events
from tactful_agent.simulation.players import SimulatedPlayer, SimulatedPlayers
from tactful_agent.simulation.rhythm import Break, Rhythm
from tactful_game.commands.article import experiment
from tactful_survey import vocabulary
from tactful_survey.questionnaire.instrument import Instrument, ItemEntry, ScaleEntry, Scoring
from tactful_survey.questionnaire.instrument_checks import load_instrument
from tactful_survey.questionnaire.study_file import BlockEntry, ConditionEntry, ConsentForm, StudyFile
from tactful_survey.sleec import Step
from tactful_survey.storage import records

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FIRST_MANUAL = sorted((ROOT / "tests/manual1").iterdir())  # what release 0.1.0 showed must keep working


def someone_who_signs_in_consents_and_quits():
    yield from ([pygame.Event(pygame.TEXTINPUT, text="P001")], *[[]] * 9)
    for name in ("return", "y"):
        yield from (key_events(name), *[[]] * 9)
    yield [pygame.Event(pygame.QUIT)]


@pytest.mark.parametrize("page", PAGES + FIRST_MANUAL, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_a_page(page, monkeypatch):
    pygame.display.init()
    monkeypatch.setattr(pygame.event, "get", cycle(list(someone_who_signs_in_consents_and_quits())).__next__)
    monkeypatch.setattr("time.perf_counter", iter(range(10**6)).__next__)
    monkeypatch.setattr(experiment, "RUNS", 1)
    text = page.read_text(encoding="utf-8")
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S):
        if language == "python":
            exec(code, {})
        elif language in ("toml", "sleec"):
            path = write(code.split()[1], code)
            if "[[item]]" in code:
                assert len(load_instrument(path).item) == code.count("[[item]]")
        for line in re.findall(r"^tactful (.*)", code, re.M) if language == "sh" else ():
            words = shlex.split(line, comments=True)
            brief = {"train": ["--episodes", 1], "evaluate": ["--episodes", 5], "reproduce": ["--jobs", 1]}
            tactful(*words, *brief.get(words[0], []))
    for target in re.findall(r"\]\((?!https?:)([^)#]*)", text):
        assert (page.parent / target).exists(), target


def test_every_stored_field_and_rule_name_is_documented():
    kinds = (
        records.Playthrough,
        records.Consent,
        records.Prompt,
        records.Undo,
        records.Decision,
        records.LevelResult,
        records.Setting,
        records.Erasure,
        Step,
    )
    stored = {field.name.replace("third", "stage") for kind in kinds for field in fields(kind)}
    for page, names in (("data", stored), ("rules", {*vocabulary.EVENTS, *vocabulary.MEASURES})):
        assert names <= set(re.findall(r"`(\w+)`", (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")))


def test_every_key_of_a_users_file_is_documented():
    for page, kinds in (
        (
            "questionnaires",
            (StudyFile, ConsentForm, ConditionEntry, BlockEntry, Instrument, ScaleEntry, ItemEntry, Scoring),
        ),
        ("training", (SimulatedPlayer, SimulatedPlayers, Rhythm, Break)),
    ):
        text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
        keys = {field.name for kind in kinds for field in fields(kind)} - {"breaks", "format"}
        assert [key for key in keys if not re.search(rf"[`\[ ]{key}[`\]]|\b{key} =", text)] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text()
