"""What the panel says and offers, turn by turn. It draws nothing."""

import re
from collections import deque
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Literal

from tactful_agent.interview import Interview
from tactful_game.panel import lines
from tactful_game.panel.widgets.choices import Choice
from tactful_survey.storage.records import Outcome, Prompt

Phase = Literal["consent", "sensitive", "talking", "confirming", "over"]
MOST_MESSAGES = 6


@dataclass(frozen=True)
class Message:
    text: str
    lead: str = ""  # a smaller line above the text
    from_player: bool = False
    is_item: bool = False


def _numbers_in(label: str) -> set[int]:
    return {int(number) for number in re.findall(r"(?:(?<!\w)-)?\d+", re.sub("[−–]", "-", label))}


class Dialogue:
    """`version` goes up with any change to what is shown, and `turn` when the choices come to mean something new."""

    def __init__(self, talk: Interview) -> None:
        self.talk = talk
        self.phase: Phase = "consent"
        self.history: deque[Message] = deque(maxlen=MOST_MESSAGES)
        self.version = self.turn = 0
        self._pages = [talk.study.file.consent.text]
        self._page = 0
        self._prompt: Prompt | None = None
        self._lead = ""
        self._once_saved: list[str] = []
        self._rng = Random()  # small talk must not use up the playthrough's seeded numbers
        self._recent: dict[tuple[str, ...], str] = {}
        self._trouble: str | None = None  # what Pip last said was wrong with the disk
        self._farewell_said = self._away = False

    @property
    def current(self) -> Message | None:
        """What awaits the player's reply."""
        if self.phase == "consent":
            count = f" ({self._page + 1} of {len(self._pages)})" * (len(self._pages) > 1)
            return Message(self._pages[self._page], lines.HELLO + count)
        if self.phase in ("sensitive", "confirming"):
            return Message(lines.SENSITIVE if self.phase == "sensitive" else lines.CONFIRM_WITHDRAWAL)
        return Message(self.talk.item.text, self._lead, is_item=True) if self.talk.item else None

    def paginate(self, pages: list[str]) -> None:
        if pages != self._pages:
            self._pages, self._page = pages, 0

    def update(self, deciding: bool) -> None:
        """Catch up with the conversation, and let it decide. Nothing is acknowledged until it is on disk."""
        talk = self.talk
        talk.keep_saving(talk.now)
        if talk.saved:
            self._acknowledge()
        if deciding and self.phase == "talking" and not self._once_saved:
            talk.update(talk.now)
        self._follow_prompt()
        if talk.facts["finalScreen"] and not (self._farewell_said or self.current or self._once_saved):
            self._farewell_said = True
            left = self._offerable()
            self._say(Message(lines.offer(left) if left else lines.FAREWELL))

    def set_away(self, away: bool) -> None:
        """The player is in another window, or is back."""
        self._away = away
        self._note_visibility()

    def _acknowledge(self) -> None:
        """Say what has become of the last write, and no more than that."""
        talk = self.talk
        trouble = None
        if talk.failure:
            trouble = (
                lines.NOT_SAVED if self.phase != "over" else lines.NOT_FOUND if talk.moved_away else lines.NOT_ERASED
            )
        if trouble != self._trouble and (trouble or self.phase != "over"):
            self._say(Message(trouble or lines.SAVED_AGAIN))
        self._trouble = trouble
        while self._once_saved and not trouble:
            self._say(Message(self._once_saved.pop(0)))

    def replies(self) -> list[Choice]:
        """The choices that answer `current`."""
        if self.phase == "consent":
            last = self._page == len(self._pages) - 1
            back = [Choice("Back", partial(self._turn_page, -1), "b")] * bool(self._page)
            on = (
                Choice("Yes, ask me", self._agree, "y") if last else Choice("Read on", partial(self._turn_page, 1), "r")
            )
            return [*back, on, Choice("No, just play", self._decline, "n")]
        if self.phase == "sensitive":
            yes, no = (partial(self._begin, sensitive) for sensitive in (True, False))
            return [Choice("Yes, those too", yes, "y"), Choice("No, leave those out", no, "n")]
        if self.phase == "confirming":
            keep = partial(self._go, "talking")
            return [Choice("Yes, erase them", self._withdraw, "y"), Choice("No, keep them", keep, "n")]
        return self.answers() if self.talk.prompt else []

    def answers(self) -> list[Choice]:
        """A point's key is its value. Where labels hold other numbers, a number would mislead, so there is none."""
        scale = self.talk.study.instrument.scale
        points = list(zip(scale.labels, scale.values, strict=True))
        keyed = all(_numbers_in(label) <= {value} for label, value in points)
        return [
            *(
                Choice(
                    label,
                    partial(self._reply, label, "valid", value),
                    str(value) * keyed,
                    shows_key=not _numbers_in(label),
                )
                for label, value in points
            ),
            Choice(lines.SKIP, partial(self._reply, lines.SKIP, "skipped"), "x", enabled=self.talk.skip_offered),
            Choice(lines.LATER, partial(self._reply, lines.LATER, "na"), "n"),
        ]

    def extras(self) -> list[list[Choice]]:
        """Rows of the choices that are always the player's, each in its fixed place."""
        talk = self.talk
        if self.phase != "talking":
            return []
        asking = talk.prompt is not None
        more = not (asking or talk.facts["requested"]) and self._offerable() > 0
        return [
            [
                Choice("Why now?", self._explain, "h", enabled=asking),
                Choice("Undo", self._undo, "u", enabled=talk.can_undo),
            ],
            [
                Choice("Ask me more", self._request, "m", primary=talk.facts["finalScreen"], enabled=more),
                Choice("Stop asking", self._stop, enabled=talk.may_ask),
            ],
            [Choice("Withdraw and erase my answers", partial(self._go, "confirming"))],
        ]

    def play_on(self) -> None:
        if self.phase == "confirming":
            self._go("talking")
        self.talk.dismiss(self.talk.now)
        self._follow_prompt()

    def _follow_prompt(self) -> None:
        prompt = self.talk.prompt
        if prompt is not self._prompt:
            said_so = self.history and self.history[-1].text in lines.ACKNOWLEDGEMENTS["ignored"]
            if prompt is None and self.phase == "talking" and not said_so:
                self._say(Message(self._vary(lines.ACKNOWLEDGEMENTS["ignored"])))
            self._prompt = prompt
            self._lead = lines.UNDONE if prompt and prompt.undone else self._vary(lines.LEAD_INS)
            self._go(self.phase)

    def _turn_page(self, step: int) -> None:
        self._page += step
        self._go("consent")

    def _agree(self) -> None:
        if any(item.sensitive for item in self.talk.setup.items):
            self._go("sensitive")
        else:
            self._begin(False)

    def _begin(self, sensitive: bool) -> None:
        self.talk.consent(self.talk.now, True, sensitive)
        self._exchange(Message(lines.HELLO), "Yes, ask me", lines.AGREED, "talking")

    def _decline(self) -> None:
        self.talk.consent(self.talk.now, False)
        self._exchange(Message(lines.HELLO), "No, just play", lines.DECLINED, "over")

    def _reply(self, label: str, outcome: Outcome, value: int | None = None) -> None:
        talk, asked = self.talk, self.talk.item
        talk.reply(talk.now, outcome, value)
        self._prompt = None
        thanks = lines.ALL_DONE if talk.exhausted() else self._vary(lines.ACKNOWLEDGEMENTS[outcome])
        self._exchange(
            Message(asked.text) if asked else None, label, thanks if talk.answer_kept else lines.NOT_KEPT, "talking"
        )

    def _explain(self) -> None:
        if self.talk.prompt:
            self._lead = lines.why_now(self.talk.prompt)
            self.version += 1

    def _undo(self) -> None:
        undone = self.talk.undo(self.talk.now)
        self._exchange(None, "Undo", None, "talking")
        if undone:
            self._once_saved.clear()
        else:
            self._say(Message(lines.NOT_UNDONE))

    def _request(self) -> None:
        talk = self.talk
        talk.request(talk.now)
        talk.update(talk.now)
        self._exchange(None, "Ask me more", None if talk.prompt else lines.IN_A_MOMENT, "talking")

    def _stop(self) -> None:
        self.talk.stop(self.talk.now)
        self._prompt = None
        self._exchange(None, "Stop asking", None, "talking")
        self._say(Message(lines.STOPPED))

    def _withdraw(self) -> None:
        self.talk.withdraw(self.talk.now)
        self.history.clear()
        self._once_saved.clear()
        self._trouble = None
        self._exchange(None, "Erase my answers", lines.WITHDRAWN, "over")

    def _exchange(self, before: Message | None, said: str, once_saved: str | None, phase: Phase) -> None:
        self.history += [before] if before else []
        self._say(Message(said, from_player=True))
        self._once_saved += [once_saved] if once_saved else []
        self._go(phase)
        self._follow_prompt()

    def _note_visibility(self) -> None:
        self.talk.set_visible(self.talk.now, not self._away and self.phase == "talking")

    def _offerable(self) -> int:
        return 0 if self.talk.failure else self.talk.offerable()

    def _vary(self, phrases: tuple[str, ...]) -> str:
        self._recent[phrases] = self._rng.choice([p for p in phrases if p != self._recent.get(phrases)])
        return self._recent[phrases]

    def _say(self, message: Message) -> None:
        self.history.append(message)
        self.version += 1

    def _go(self, phase: Phase) -> None:
        self.phase = phase
        self._note_visibility()
        self.turn += 1
        self.version += 1
