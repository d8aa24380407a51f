"""Joining by link: who is taken for whom, and how a slip is put right."""

import pytest

from helpers import EXAMPLE, exported, make_study
from serving import Client, Server, until

PLACEHOLDERS = [
    "{{%PROLIFIC_PID%}}",
    "%SURVEY_CODE%",
    "${e://Field/ResponseID}",
    "\ufffdseNumber%",
    "[ID]",
    "undefined",
]


def test_a_pilot_run_does_not_go_on_in_the_real_study(data):
    with Server(data, "--study", make_study(items=["One", "Two"]), "--pilot") as server:
        client = Client(server, participant="P1")
        client.answer(1)
        server.options.remove("--pilot")
        server.restart()
        client.connect()
        assert client.view["needs_consent"]
        client.answer(2)
    assert [row["value"] for row in exported(data, "--layout", "long") if row["value"]] == ["2"]


@pytest.mark.parametrize("ids", ["typed", "generated"])
def test_a_placeholder_is_no_id(data, ids):
    with Server(data, "--study", make_study(participant_ids=ids)) as server:
        for placeholder in PLACEHOLDERS:
            client = Client(server, participant=placeholder)
            assert client.view["turn"] == "participant"
            until(lambda placeholder=placeholder: f"'{placeholder}' in place of an ID" in server.log)
        client.hello(participant="5f3a")
        client.choose("agree")
    assert [row["participant"] for row in exported(data)] == ["5f3a"]


def test_a_remembered_id_may_be_somebody_elses(data):
    with Server(data, "--study", make_study(items=["One", "Two"], participant_ids="generated")) as server:
        first = Client(server)
        assert first.again(generated=True, unsure=True).view["needs_consent"]  # nothing has begun, so no question
        first.connect()
        first.answer()
        second = first.again(generated=True, unsure=True)
        assert (second.view["turn"], second.offered()) == ("returning", ["go_on", "new_participant"])
        assert second.hello(unsure=False)["answer"]


def test_the_id_and_the_language_can_be_corrected_until_the_consent_is_answered(data):
    with Server(data, "--study", EXAMPLE) as server:
        client = Client(server, participant="P11", language="de", changeable=["participant", "language"])
        assert {"change_id", "change_language"} <= set(client.offered())
        assert client.hello(language=None)["turn"] == "language"
        assert "May we store" in client.hello(language="en")["text"]
        assert client.hello(participant=None, token=None)["turn"] == "participant"
        client.hello(participant="P1")
        client.choose("agree")
        assert "change_id" not in client.offered()
    assert [(row["participant"], row["language"]) for row in exported(data)] == [("P1", "en")]


def test_a_no_can_be_taken_back_and_otherwise_earns_no_code(data):
    with Server(data, "--study", make_study(items=["One"], completion_code="PAID-1", debrief="Saved!")) as server:
        slipped, declined = Client(server, participant="P1"), Client(server, participant="P2")
        for client in (slipped, declined):
            assert "no completion code" in client.choose("decline")["remark"]
        assert slipped.choose("reconsider")["needs_consent"]
        slipped.answer()
        declined.send("tell", moment="rally")
        declined.send("tell", moment="menu", final=True)
        for name in ("finish", "reconsider", "agree"):
            declined.choose(name)
        assert "PAID-1" not in "".join(declined.everything) and "Saved!" not in "".join(declined.everything)
    assert [row["participant"] for row in exported(data)] == ["P1"]
