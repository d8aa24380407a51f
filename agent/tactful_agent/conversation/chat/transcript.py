"""What has been said lately, and what Pip will say once it is true."""

from collections import Counter, deque

from tactful_agent.conversation.chat.messages import DECLINES, Message, choices_for
from tactful_agent.conversation.chat.words import Line, verbatim
from tactful_agent.conversation.events import Erased, Replied, Written

MOST_MESSAGES = 6


class Transcript:
    """Nothing is acknowledged until it is on disk."""

    def __init__(self) -> None:
        self.history: deque[Message] = deque(maxlen=MOST_MESSAGES)
        self.lines_said = 0
        self.latest: Line | None = None  # Pip's last line, until something else happens
        self.trouble: Written | None = None  # what is wrong with the disk
        self.once_written: list[Line] = []
        self._times_said: Counter[str] = Counter()

    def say(self, line: Line) -> None:
        self.history.append(Message(line))
        self.latest = line
        self.lines_said += 1

    def say_once(self, line: Line) -> None:
        """Unless it has just been said."""
        if not self.history or self.history[-1].line.id != line.id:
            self.say(line)

    def echo(self, line: Line) -> None:
        """The player's own choice."""
        self.history.append(Message(line, "player"))
        self.latest = None

    def hear_reply(self, reply: Replied, *, was_last: bool) -> None:
        outcome, value = reply.prompt.outcome, reply.prompt.value
        if outcome in ("ignored", "unseen"):
            self.say_once(self._vary("ignored"))
            return
        self.say(verbatim(reply.item.text))
        if value is None:
            self.echo(next(one.label for one in choices_for(reply.item) if DECLINES.get(one.id) == outcome))
        else:
            self.echo(verbatim(reply.item.answer_type.label(value)))
        thanks = "all_done" if was_last else "valid" if outcome == "not_applicable" else outcome
        self.once_written.append(self._vary(thanks if reply.kept else "not_kept"))

    def hear_write(self, result: Written, *, storing: bool) -> None:
        """Say what has become of the last write, and no more than that."""
        trouble = None if result is Written.DONE else result
        if trouble != self.trouble and (trouble or storing):
            self.say(Line(trouble.value if trouble else "saved_again"))
        self.trouble = trouble
        while self.once_written and not trouble:
            self.say(self.once_written.pop(0))

    def erase(self) -> None:
        self.history.clear()
        self.trouble, self.once_written = None, [Line("withdrawn")]

    def hear_erased(self, erased: Erased) -> None:
        """Pip says "Your answers are erased" only if nothing at all may be left."""
        limits = []
        if erased.others_remain:
            limits.append(Line("others_remain"))
        if erased.backups_remain:
            limits.append(Line("backups_remain"))
        if limits:
            self.once_written = [Line("withdrawn_here", then=tuple(limits))]

    def _vary(self, name: str) -> Line:
        self._times_said[name] += 1
        return Line(name, variant=self._times_said[name] - 1)
