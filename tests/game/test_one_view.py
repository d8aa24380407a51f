"""The window, the protocol and `Interview.view` show one conversation alike."""

import json
import shutil
from dataclasses import FrozenInstanceError

import pytest

from helpers import block_study, make_study
from host import Host, answers, asked, type_text
from serving import Client, Server, until
from tactful_agent.interview import Interview
from tactful_survey.errors import MisuseError

COLOURS = {"red": "Red", "blue": "Blue"}
ITEMS = [
    {"id": "fun", "text": "Was it fun?", "not_applicable": "I did not play"},
    {"id": "one", "text": "Which is best?", "type": "choice", "options": COLOURS},
    {"id": "some", "text": "Which are good?", "type": "choice", "multiple": True, "options": COLOURS},
    {"id": "age", "text": "How old are you?", "type": "number", "min": 18, "max": 99},
    {"id": "word", "text": "Anything else?", "type": "text"},
]
KEYS_ON_SCREEN = {*"1234567890.←", "Paste", "Letters"}  # the window's stand-in for a keyboard


def labels(choices):
    return {choice["label"] for choice in choices if choice["enabled"]}


class Both:
    """One player in a window and one on the protocol, who do the same."""

    def __init__(self, host, client):
        self.host, self.client = host, client

    def choices(self):
        view = self.client.view
        in_widgets = [choice for question in view["questions"] for choice in question["widget"].get("choices", [])]
        options_button = [view["options_button"]] if view["options_button"] else []
        return in_widgets + view["replies"] + view["at_hand"] + options_button

    def choose(self, label, **draft):
        (choice,) = (one for one in self.choices() + self.client.view["behind_options"] if one["label"] == label)
        self.client.choose(choice["id"], **draft)
        if label not in self.host.chatbot.buttons:
            self.host.click("Options")
        self.host.click(label)

    def assert_alike(self, text):
        """`text` is what should be awaiting a reply. To the consent, the server adds where the answers go."""
        until(lambda: self.client.view["text"].startswith(text) or not self.client.receive())
        view, chatbot = self.client.view, self.host.chatbot
        said = [message["text"] for message in view["messages"]]
        assert chatbot.messages[: len(said)] == said and chatbot.messages[len(said)].endswith(text)
        assert (chatbot.remark, chatbot.note) == (view["remark"], view["problem"])
        assert (chatbot.waiting, chatbot.fills_window) == (view["waiting"], view["fills"])
        assert chatbot.buttons.keys() - KEYS_ON_SCREEN == labels(self.choices())
        assert view["options"] == view["at_hand"] + view["behind_options"]
        if view["options_button"]:
            self.host.click("Options")
            assert chatbot.buttons.keys() - KEYS_ON_SCREEN == labels(self.choices() + view["behind_options"])
            self.host.click("Options")


def test_the_panel_and_the_protocol_offer_the_same_texts_and_choices(data):
    study = block_study(("before", ITEMS, {"order": "fixed"}), completion_code="C-1", debrief="That was all.")
    with Server("served", "--study", study) as server:
        both = Both(Host(study=study, data=data, participant="P1"), Client(server, participant="P1"))
        both.client.send("tell", moment="start")
        both.assert_alike("May I?")
        both.choose("Yes, ask me")
        both.assert_alike("Was it fun?")
        both.choose("Why now?")
        both.assert_alike("Was it fun?")
        both.choose("d")
        both.assert_alike("Which is best?")
        both.choose("Undo")
        both.assert_alike("Was it fun?")
        both.choose("I did not play")
        both.assert_alike("Which is best?")
        both.choose("Blue")
        both.assert_alike("Which are good?")
        both.choose("OK", draft=[])
        both.assert_alike("Which are good?")
        assert both.host.chatbot.note == "Please pick at least one, or skip the question."
        both.choose("Skip")
        both.assert_alike("How old are you?")
        both.choose("Stop asking")
        both.assert_alike("Shall I stop asking for good? Your answers so far stay.")
        both.choose("No, go on")
        both.choose("Skip")
        both.assert_alike("Anything else?")
        both.choose("Skip")
        for place in ({"moment": "rally"}, {"moment": "menu", "final": True}):
            both.client.send("tell", **place)
            both.host.run(2, **place)
        both.assert_alike("That was all.")
        assert both.client.view["code"] == "Your completion code is C-1"


def test_a_front_end_of_ones_own_needs_only_the_view(data):
    talk = Interview(block_study(("before", ITEMS[3:], {"order": "fixed"})), data=data)
    consent = talk.view(keys={"yes": "j"})
    assert (consent.text, [choice.key for choice in consent.replies]) == ("May I?", ["j", "n"])
    talk.choose(1, "agree")
    talk.frame(1, paused=False)
    view = talk.view()
    (question,) = view.questions
    assert (question.text, question.widget.kind, view.progress.text) == ("How old are you?", "number", "1 of 2")
    talk.frame(2, paused=False)
    assert talk.view() is view
    with pytest.raises(FrozenInstanceError):
        view.text = "Something else"
    with pytest.raises(MisuseError, match="keys must be a dict with any of"):
        talk.view(keys={"jump": "j"})

    talk.choose(3, "submit", "7")
    assert talk.view().questions[0].problem == "Please type a number from 18 to 99."
    talk.choose(4, "submit", "40")
    assert answers(data) == ["40"]


def test_the_server_holds_the_code_back_while_saving_fails_but_its_page_can_be_closed(data):
    with Server(data, "--study", make_study(items=["One"], completion_code="C-1")) as server:
        client = Client(server, participant="P1")
        client.choose("agree")
        client.send("tell", moment="rally")
        client.send("tell", moment="menu", final=True)
        turn = client.wait_for("text")["turn"]
        data.rename("away")
        data.write_text("in the way")
        client.socket.send(json.dumps({"type": "choose", "n": 50, "turn": turn, "id": "finish"}))
        until(lambda: client.receive()["alert"] == "Answers cannot be saved")
        assert (client.view["code"], labels(client.view["replies"])) == ("", {"Close"})
        data.unlink()
        assert client.wait_for("code")["alert"] == ""


def test_the_badge_does_not_call_erased_answers_unerased_because_of_a_backup(data):
    host = asked(data=data, participant="P1")
    host.press("3")
    shutil.make_archive("backup", "zip", data)
    shutil.move("backup.zip", data)
    host.withdraw()
    assert "Backups are beyond my reach" in host.said and "backup.zip" in host.chatbot.interview.failure
    host.run(1, "rally")
    assert host.chatbot.interview.view().alert == "" and host.covered() == 0


def test_the_window_keeps_a_draft_for_when_its_item_comes_again(data):
    host = asked(study=make_study(items=ITEMS[4:]), data=data)
    type_text(host, "half")
    host.run(2)
    host.click("Can't say yet (N/A)")
    host.to_break(level=2)
    host.click("OK")
    assert answers(data) == ["half"]
