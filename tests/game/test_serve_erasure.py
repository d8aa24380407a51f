"""By link, "Your answers are erased" is said only when it is true, and stays true."""

from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from helpers import exported, make_study, play, tactful, write
from serving import Client, Server, until
from tactful_agent.interview import Interview

ITEMS = [f"Item {n}" for n in range(30)]
ERASED = "Your answers are erased"


def in_files(data, participant):
    """How many files hold this ID, whether or not an export would show them."""
    found = 0
    for path in Path(data).rglob("*.json"):
        try:
            found += f'"participant": "{participant}"' in path.read_text()
        except FileNotFoundError:
            continue
    return found


def test_withdrawal_reaches_what_came_before_an_edit_of_the_study(data):
    with Server(data, "--study", make_study(items=["Typpo"])) as server:
        client = Client(server, participant="P1")
        client.answer()
        old_token = client.who["token"]
        make_study(items=["Typo"])
        server.restart()
        client.connect()
        assert client.view["needs_consent"] and "withdraw" in client.offered()
        assert client.who["token"] != old_token  # which tells a client that it is a new playthrough
        client.answer()
        assert len(exported(data)) == 2
        assert ERASED in client.withdraw()
    assert in_files(data, "P1") == 0


def test_withdrawal_reaches_every_session_but_no_other_browser(data):
    with Server(data, "--study", make_study(items=ITEMS, sessions=3)) as server:
        first = Client(server, participant="P1", session=1)
        first.answer()
        second = first.again(session=2)
        second.answer()
        third = second.again(session=3, participant="p1")
        third.answer()
        stranger = Client(server, participant="P1", session=1)
        assert "withdraw" not in stranger.offered()
        stranger.answer(5)
        said = third.withdraw()
        assert ERASED not in said and "Other answers with your ID remain" in said and "ask whoever runs" in said
        assert not first.send("tell", moment="menu")["answer"]
        server.restart()
        for session in (1, 2, 3):
            view = third.again(session=session).view
            assert not view["needs_consent"] and "Other answers with your ID remain" in view["remark"]
    assert [row["value"] for row in exported(data, "--layout", "long") if row["value"]] == ["5"]
    assert in_files(data, "P1") + in_files(data, "p1") == 1


def test_withdrawal_reaches_the_playthroughs_of_all_the_browsers_tokens(data):
    with Server(data, "--study", make_study(items=["One"], sessions=2)) as server:
        first, second = (Client(server, participant="P1", session=session) for session in (1, 2))
        first.answer()
        second.answer()
        assert ERASED in second.again(other_tokens=[first.who["token"]]).withdraw()
    assert in_files(data, "P1") == 0


def test_answers_under_the_studys_earlier_name_are_owned_up_to(data):
    study = make_study(items=["One"])
    with Server(data, "--study", study) as server:
        client = Client(server, participant="P1")
        client.answer()
        write(study, study.read_text().replace('"Test"', '"Test?"'))
        server.restart()
        client.connect()
        client.answer()
        assert "Other answers with your ID remain" in client.withdraw()


def test_a_lab_participant_is_told_that_earlier_sessions_remain(data):
    study = make_study(items=["One"], sessions=2)
    play(data, {"i1": 1}, study, participant="P1", session=1)
    talk = play(data, {"i1": 2}, study, participant="P1", session=2, finish=False)
    talk.withdraw(talk.now)
    talk.update(talk.now)
    said = talk.view().remark
    assert ERASED not in said and "Other answers with your ID remain" in said
    assert [row["i1"] for row in exported(data)] == ["1"]


def test_erase_from_a_folder_above_holds_against_a_server():
    with Server("all/online", "--study", make_study(items=ITEMS)) as server:
        client = Client(server, participant="P1")
        client.answer()
        tactful("erase", "P1", "--data", "all", "--yes")
        client.choose("answer 2")
        assert in_files("all", "P1") == 0
        until(lambda: ERASED in client.view["remark"] or not client.receive())
    assert exported("all/online") == []


def test_erase_holds_against_a_game_that_is_still_running():
    talk = Interview(make_study(items=ITEMS), data="all/pc1", participant="P1")
    talk.consent(0, True)
    talk.enter(1, "rally")
    talk.enter(2, "menu")
    talk.update(3)
    tactful("erase", "P1", "--data", "all", "--yes")
    talk.reply(6, "valid", 1)
    talk.update(7)
    assert talk.item is None
    talk.close(8)
    assert talk.failure is None and in_files("all", "P1") == 0


def test_erase_forgets_a_no_in_a_game_with_no_study_or_folder():
    Interview(participant="P1", remember=True).consent(0, False)
    assert Interview(participant="P1", remember=True).dialogue.phase == "over"
    assert "no longer remembers" in tactful("erase", "P1", "--yes").stdout
    assert Interview(participant="P1", remember=True).dialogue.phase == "consent"


def test_a_backup_gets_one_reply_and_holds_nothing_up(data):
    with Server(data, "--study", make_study(items=["One"], completion_code="CODE-1")) as server:
        client = Client(server, participant="P1")
        client.answer()
        write(data / "backup.zip", "PK")
        said = client.withdraw()
        assert ERASED not in said and "Backups are beyond my reach" in said
        client.send("tell", moment="menu", final=True)
        assert "CODE-1" in client.wait_for("code")["code"]
        until(lambda: "backup.zip" in server.log)
    assert "NOT SAVING" not in server.log and in_files(data, "P1") == 0


class Participants(RuleBasedStateMachine):
    """Three browsers, of which two have one ID. Each rates every item with its own number, which marks its answers."""

    server = data = None
    rounds, edits, seen = count(), count(), set()
    browsers = st.sampled_from([1, 2, 3])

    def __init__(self):
        super().__init__()
        name = f"R{next(self.rounds)}"
        self.ids = {1: f"{name}a", 2: f"{name}a", 3: f"{name}b"}
        self.tabs = {n: Client(self.server, participant=self.ids[n], session=1) for n in self.ids}
        self.old_tabs = []
        self.given = dict.fromkeys(self.ids, 0)  # the answers that were acknowledged, and not erased since
        self.told_erased = set()  # IDs
        self.unchecked = False
        self.restarts = 0

    def hear(self, browser):
        if ERASED in self.tabs[browser].view["remark"]:
            self.told_erased.add(self.ids[browser])
            self.seen.add("told")
        self.unchecked = True

    def reconnect(self, browser):
        self.tabs[browser].close()
        self.tabs[browser].connect()
        self.hear(browser)

    @rule(browser=browsers)
    def answer(self, browser):
        tab = self.tabs[browser]
        if tab.view["needs_consent"]:
            tab.choose("agree")
            self.told_erased.discard(self.ids[browser])
        tab.send("tell", moment="rally")
        tab.send("tell", moment="menu")
        if "more" in tab.offered():
            tab.choose("more")
        if "stop" in tab.offered():
            tab.wait_for("answer")
            tab.choose(f"answer {browser}")
            self.given[browser] += 1
        self.unchecked = True

    @rule(browser=browsers)
    def withdraw(self, browser):
        tab = self.tabs[browser]
        tab.send("tell", moment="menu")
        if "withdraw" in tab.offered():
            assert "erased" in tab.withdraw()
            self.given[browser] = 0
            self.hear(browser)
            self.seen.add("withdrawal")

    @rule(browser=browsers)
    def erase(self, browser):
        participant = self.ids[browser]
        if in_files(self.data, participant):
            tactful("erase", participant, "--data", self.data, "--yes")
            for other in (n for n in self.ids if self.ids[n] == participant):
                self.given[other] = 0
                until(lambda other=other: "withdraw" not in self.offered_now(other))
                self.hear(other)
            self.seen.add("erasure")

    def offered_now(self, browser):
        self.reconnect(browser)
        return self.tabs[browser].offered()

    @rule(browser=browsers)
    def reload(self, browser):
        self.reconnect(browser)

    @rule(browser=browsers, session=st.integers(1, 3))
    def open_another_tab_or_session(self, browser, session):
        self.old_tabs.append(self.tabs[browser])
        self.tabs[browser] = self.tabs[browser].again(session=session)
        self.hear(browser)

    @precondition(lambda self: any(self.given.values()) and self.restarts < 2)
    @rule(edited=st.booleans())
    def restart(self, edited):
        if edited:
            make_study(items=[*ITEMS, f"Edit {next(self.edits)}"], sessions=3)
        self.server.restart()
        self.restarts += 1
        self.seen.add("edit" if edited else "restart")
        for browser in self.tabs:
            self.reconnect(browser)

    @invariant()
    def the_export_has_every_answer_but_those_that_were_erased(self):
        if not self.unchecked:
            return
        self.unchecked = False
        Path("out.csv").unlink(missing_ok=True)
        rows = exported(self.data, "--layout", "long")
        for browser, participant in self.ids.items():
            own = [row for row in rows if (row["participant"], row["value"]) == (participant, str(browser))]
            assert len(own) == self.given[browser]
        assert self.told_erased.isdisjoint(row["participant"] for row in exported(self.data))

    def teardown(self):
        for participant in self.told_erased:
            until(lambda participant=participant: in_files(self.data, participant) == 0)
        for tab in (*self.tabs.values(), *self.old_tabs):
            tab.close()


def take_each_kind_of_step():
    """Which steps the random participants take depends on the version of Hypothesis, so these are taken for certain."""
    people = Participants()
    for step, argument in (
        (people.answer, 1),
        (people.answer, 3),
        (people.restart, False),
        (people.erase, 3),
        (people.restart, True),
        (people.answer, 1),
        (people.withdraw, 1),
    ):
        step(argument)
        people.the_export_has_every_answer_but_those_that_were_erased()
    people.teardown()


def test_nobody_who_was_told_that_their_answers_are_erased_is_in_the_export(data):
    with Server(data, "--study", make_study(items=ITEMS, sessions=3)) as server:
        Participants.server, Participants.data = server, data
        take_each_kind_of_step()
        run_state_machine_as_test(
            Participants, settings=settings(max_examples=10, stateful_step_count=25, phases=["generate"])
        )
    assert Participants.seen == {"told", "withdrawal", "erasure", "edit", "restart"}
