"""A conversation that is saved and loaded at any point goes on exactly as one that was not."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import block_study, rules_text, write
from tactful_agent.conversation.state import Place
from tactful_agent.interviewer.history import History
from tactful_agent.interviewer.interviewer import Interviewer
from tactful_agent.interviewer.keeper import Keeper
from tactful_agent.interviewer.records import new_playthrough
from tactful_agent.interviewer.writer import Writer
from tactful_agent.study import load_study
from tactful_survey.storage.memory_store import MemoryStore

BLOCKS = [
    ("before", [{"id": "age", "text": "Age", "type": "number", "min": 1, "max": 3}, "home"]),
    ("during", [*"abcde", {"id": "more", "text": "More?", "show_if": {"item": "c", "is": [1, 2]}}]),
    ("each_level", ["mood", {"id": "why", "text": "Why?", "show_if": {"item": "mood", "is": [1, 2]}}]),
    ("after", ["last", {"id": "word", "text": "A word", "type": "text"}]),
]
LAX = """R when Ask then OfferSkip
Rest when QuestionAnswered then not Ask within 3 seconds
Hint when QuestionSkipped then QuestionAnswered within 4 seconds otherwise not Ask within 5 seconds"""
DECLARATIONS = "event Ask event OfferSkip event QuestionAnswered event QuestionSkipped"
REPLIES = ["answer 1", "answer 2", "answer 5", "submit", "skip", "later", "undo", "more", "why", "take_offer"]
SELDOM = ["stop", "stop_now", "keep_asking", "withdraw", "keep", "refuse_offer", "finish"]
STEPS = st.one_of(
    st.tuples(st.just("choose"), st.sampled_from(REPLIES), st.sampled_from(["2", "nonsense"])),
    st.tuples(st.just("choose"), st.sampled_from(REPLIES * 3 + SELDOM), st.just("1")),
    st.tuples(st.just("tell"), st.sampled_from(["rally", "pause", "menu", "menu"]), st.sampled_from([None, 1, 2, 3])),
    st.tuples(st.sampled_from(["wait", "wait", "input", "play_on", "level_ended", "away"]), st.booleans()),
)


class Run:
    def __init__(self, study, seed):
        self.study, self.store = study, MemoryStore()
        began = datetime(2026, 1, 1, tzinfo=UTC)
        playthrough = new_playthrough(
            study, study.conditions[0], participant="P1", session=1, seed=seed, started_at=began
        )
        self.talk = Interviewer.begin(study, replace(playthrough, id="one"), self.keeper())
        self.talk.choose(0, "agree")

    def keeper(self):
        return Keeper(self.store, Writer(), History())

    def take(self, t, kind, *details):
        talk = self.talk
        conversation = talk.conversation
        conversation.tick(t)
        if kind == "choose":
            talk.choose(t, *details)
        elif kind == "tell":
            moment, level = details
            talk.follow(conversation.tell(t, Place(moment, final=moment == "menu" and level == 3, level=level)))
        elif kind == "input":
            conversation.player_input(t)
        elif kind == "play_on":
            talk.follow(talk.dialogue.play_on(t))
        elif kind == "level_ended":
            talk.follow(conversation.level_ended(t, won=details[0]))
        elif kind == "away":
            conversation.set_visible(t, visible=details[0])
        talk.frame(t, paused=False)
        talk.save_soon()
        talk.flush()

    def load(self):
        self.talk = Interviewer.load(self.study, self.store.load("P1", "one"), self.keeper())


@pytest.mark.parametrize(("policy", "rules"), [("shipped", "default"), ("end", "default"), ("random", "lax.sleec")])
def test_saving_and_loading_changes_nothing(policy, rules):
    write("lax.sleec", rules_text(LAX, DECLARATIONS))
    study = load_study(block_study(*BLOCKS, policy=policy, rules=rules, completion_code="C"))
    outcomes = set()

    @settings(max_examples=20)
    @given(st.integers(0, 99), st.lists(st.tuples(STEPS, st.sampled_from([0.2, 2, 45]), st.booleans()), min_size=40))
    def check(seed, script):
        steady, loaded, t = Run(study, seed), Run(study, seed), 0
        for step, seconds, loads in script:
            t += seconds
            for run in (steady, loaded):
                run.take(t, *step)
            # The record holds the whole state, so any difference in what would be shown or asked is in it.
            record = steady.store.load("P1", "one")
            assert loaded.store.load("P1", "one") == record
            outcomes.update(prompt.outcome for prompt in record.prompts)
            if loads:
                loaded.load()

    check()
    assert {"valid", "skipped", "ignored"} <= outcomes
