"""A host game and a player who do anything at all, under any rules and on a disk that comes and goes."""

import os
from itertools import count
from pathlib import Path

import pygame
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from helpers import make_study, rules_text, tactful, write
from host import Host, click_events, key_events, prompts

ITEMS = [*(f"Item {n}" for n in range(6)), {"id": "private", "text": "Private", "sensitive": True}]
DECLARATIONS = """event QuestionReady event Ask event AskUnrequested event OfferSkip event QuestionAnswered
event QuestionSkipped event AnswerUndone measure beforePlay : boolean measure rallyActive : boolean
measure betweenPoints : boolean measure itemAnswered : boolean measure itemSkipped : boolean measure level : numeric"""
RULES = {
    "start": "when QuestionReady and beforePlay then not Ask",
    "rally": "when QuestionReady and rallyActive then not Ask",
    "pause": "when QuestionReady and betweenPoints then not Ask",
    "level2": "when QuestionReady and level = 2 then not Ask",
    "answered": "when QuestionReady and itemAnswered then not Ask",
    "skipped": "when QuestionReady and itemSkipped then not Ask",
    "rest": "when QuestionAnswered then not Ask within 4 seconds",
    "hint": "when QuestionSkipped then not AskUnrequested within 9 seconds",
    "doubt": "when AnswerUndone then not AskUnrequested within 9 seconds",
}
THANKS = ("Noted", "Got it", "Saved", "Thanks, I have", "my last question")
FOLDERS = count()


class AnyPlayer(RuleBasedStateMachine):
    """`given` has each answer that the player meant and has not taken back, and where it was given."""

    seen = set()  # noqa: RUF012

    @initialize(rules=st.sets(st.sampled_from(sorted(RULES))), sensitive=st.booleans(), seed=st.integers(0, 9))
    def begin(self, rules, sensitive, seed):
        text = "\n".join(["R when Ask then OfferSkip", *(f"{name} {RULES[name]}" for name in sorted(rules))])
        study = make_study(items=ITEMS, rules=write("any.sleec", rules_text(text, DECLARATIONS)))
        self.data = Path(f"answers{next(FOLDERS)}")
        self.host = Host((640, 480), study=study, data=self.data, seed=seed)
        self.host.press("y", "y" if sensitive else "n")
        self.rules, self.sensitive = rules, sensitive
        self.place = ("start", None)
        self.given, self.stored = [], []
        self.undoable = self.over = self.withdrawn = self.broken = False
        self.fsync = os.fsync

    def settle(self):
        """Hands off for long enough that the next press is meant. Gives the item on show throughout, if any."""
        for _ in range(2):
            self.host.run(1.5, dt=0.25)
        item = self.host.item
        self.host.run(1.5, dt=0.25)
        return item if item == self.host.item else self.settle()

    @rule(moment=st.sampled_from(["rally", "pause", "menu", "menu"]), level=st.integers(1, 3), frames=st.integers(1, 9))
    def the_game_moves_on(self, moment, level, frames):
        if moment != self.place[0] or level != self.place[1]:
            if self.place[0] == "rally":
                self.host.chatbot.play_on()
            self.undoable = False
        self.place = moment, level
        self.host.run(frames / 4, moment, dt=0.25, level=level)

    @precondition(lambda self: self.place[0] != "rally")
    @rule(value=st.integers(1, 5), by_mouse=st.booleans(), twice=st.booleans())
    def answer(self, value, by_mouse, twice):
        if item := self.settle():
            button = self.host.chatbot.buttons["abcde"[value - 1]]
            for _ in range(1 + twice):
                self.host.send(click_events(button.center) if by_mouse else key_events(str(value)), then=0.3)
            self.given.append((item.id, str(value), self.place[0], str(self.place[1] or "")))
            self.undoable = "answer"
            self.seen.add("answer")

    @precondition(lambda self: not self.over)
    @rule(level=st.integers(1, 3))
    def play_to_a_menu_and_change_an_answer(self, level):
        """Single steps seldom come this far."""
        self.the_game_moves_on("rally", level, frames=4)
        self.the_game_moves_on("menu", level, frames=4)
        self.ask_for_more()
        self.answer(3, by_mouse=False, twice=False)
        self.undo()
        self.answer(4, by_mouse=False, twice=False)

    @precondition(lambda self: self.place[0] != "rally")
    @rule(key=st.sampled_from("xn"))
    def decline(self, key):
        if self.settle():
            self.host.press(key, then=0.3)
            self.undoable = "decline"

    @precondition(lambda self: self.place[0] != "rally")
    @rule()
    def undo(self):
        self.settle()
        before = self.undos()
        self.host.press("u", then=0.3)
        if self.undoable == "answer" and self.undos() > before:
            assert self.host.item.id == self.given.pop()[0]
            self.undoable = False
            self.seen.add("undo")

    def undos(self):
        return sum(len(prompt.undone) for prompt in self.host.chatbot.interview.prompts)

    @rule(
        presses=st.lists(st.sampled_from([*"12345xnumy", "tab", "right", "return", (90, 440), (560, 330)]), max_size=6)
    )
    def press_game_keys(self, presses):
        for press in ("w", *presses):
            self.host.send(key_events(press) if isinstance(press, str) else click_events(press), then=0)
            self.host.run(1, dt=0.25)

    @rule()
    def ask_for_more(self):
        self.settle()
        self.host.press("m", then=0.3)

    @rule(kind=st.sampled_from([pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED]))
    def switch_windows(self, kind):
        self.host.send([pygame.Event(kind)], then=0.3)

    @precondition(lambda self: self.given)
    @rule()
    def stop(self):
        self.have_enough(withdraws=False)

    @precondition(lambda self: self.given)
    @rule()
    def withdraw(self):
        self.have_enough(withdraws=True)

    def have_enough(self, withdraws):
        self.settle()
        if not self.over and "Options" in self.host.chatbot.buttons and self.place[0] != "rally":
            self.host.withdraw() if withdraws else self.host.stop()
            self.over, self.withdrawn, self.undoable = True, withdraws, False
            self.given = [] if withdraws else self.given
            self.seen.add("withdraw" if withdraws else "stop")

    @rule(broken=st.booleans())
    def the_disk_comes_or_goes(self, broken):
        def full(_):
            self.seen.add("failure")
            raise OSError(28, "No space left on device")

        os.fsync, self.broken = full if broken else self.fsync, broken
        self.host.run(1.5, dt=0.25)

    @invariant()
    def nothing_is_on_show_against_a_ban_or_a_no(self):
        if item := self.host.item:
            moment, level = self.place
            assert not self.over and (self.sensitive or item.id != "private")
            assert moment not in self.rules and (moment == "rally" or f"level{level}" not in self.rules)
            assert "answered" not in self.rules or item.id not in [given[0] for given in self.given]

    @invariant()
    def the_export_has_the_acknowledged_answers_and_no_others(self):
        chatbot = self.host.chatbot
        if chatbot.interview.failure:
            assert self.given == self.stored or not any(thanks in chatbot.messages[-1] for thanks in THANKS)
        elif self.given != self.stored:
            self.check_the_export()

    def check_the_export(self):
        os.fsync, broken = self.fsync, os.fsync
        Path("out.csv").unlink(missing_ok=True)
        rows = prompts(self.data, "item", "value", "moment", "level")
        os.fsync = broken
        assert [row for row in rows if row[1]] == self.given
        self.stored = list(self.given)

    def teardown(self):
        if hasattr(self, "fsync"):
            os.fsync = self.fsync
            self.host.chatbot.close()
            self.check_the_export()
            tactful("rules", "audit", "--data", self.data)


@pytest.mark.usefixtures("no_waiting")
def test_every_promise_holds_whatever_happens():
    run_state_machine_as_test(
        AnyPlayer, settings=settings(max_examples=60, stateful_step_count=40, phases=["generate"])
    )
    assert "answer" in AnyPlayer.seen


@pytest.mark.usefixtures("no_waiting")
@pytest.mark.parametrize("ending", ["stop", "withdraw"])
def test_every_promise_holds_on_a_path_with_each_kind_of_step(ending):
    """Which steps the random player takes depends on the version of Hypothesis, so these are taken for certain."""
    player = AnyPlayer()
    player.seen = set()
    player.begin(rules=set(), sensitive=False, seed=0)
    for step in (
        lambda: player.play_to_a_menu_and_change_an_answer(1),
        lambda: player.the_disk_comes_or_goes(broken=True),
        lambda: player.play_to_a_menu_and_change_an_answer(2),
        lambda: player.the_disk_comes_or_goes(broken=False),
        getattr(player, ending),
    ):
        step()
        player.nothing_is_on_show_against_a_ban_or_a_no()
        player.the_export_has_the_acknowledged_answers_and_no_others()
    player.teardown()
    assert player.seen == {"answer", "undo", "failure", ending}
