"""Keeping a remembered player's file up to date through one playthrough."""

import logging
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from tactful_agent.study import Study
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import generate_id
from tactful_survey.storage import players
from tactful_survey.storage.players import Launch, Player, Progress
from tactful_survey.storage.records import Consent, Playthrough

Change = Callable[[Player], Player]


class Memory:
    """`earlier` is the player as remembered when this playthrough began, or else a new one. So is `language`, or None.

    The `note` methods touch no disk. `flush` makes their changes to the file as it then is, so that nothing is lost
    which another playthrough has written meanwhile. If it cannot, they wait for the next one, and answers go on.
    """

    def __init__(self, study: Study, folder: Path, participant: str | None, *, rehearsal: bool) -> None:
        name = study.file.name
        self._path = players.path_of(folder, name + study.program, participant, rehearsal=rehearsal)
        self._counts_sessions = study.file.sessions == 1
        self._changes: deque[Change] = deque()
        self._warned = self._forgotten = False
        try:
            found = players.load(self._path)
            if found and players.was_erased(found, folder):
                players.forget(self._path)
                found = None
        except TactfulError as error:
            found = None
            self._warn(error)
        self._on_disk = found is not None
        spoken = found.language if found and found.language in study.file.all_languages else study.language
        self.language = spoken if found else None
        self.earlier = self._latest = found or Player(
            id=str(uuid4()), participant=participant or generate_id(), study=name, language=study.language
        )
        self._withdrawals = self.earlier.withdrawals  # those that came before the yes that this playthrough has

    @property
    def launches(self) -> dict[str, Launch]:
        """The player's stored playthroughs by their ids, as of the last `flush`."""
        return self._latest.launches

    @property
    def withdrawn(self) -> bool:
        """The player has withdrawn since their yes, be it here or in another window."""
        return self._latest.withdrawals > self._withdrawals

    @property
    def stopped(self) -> bool:
        """Here or in another window."""
        return self._latest.stopped

    @property
    def to_erase(self) -> dict[str, Launch]:
        """Those that the player has withdrawn, whether or not the file could be told."""
        return {name: one for name, one in self.launches.items() if one.withdrawn or _withdrawn in self._changes.copy()}

    def session(self, planned: int) -> int:
        """A study with one session has its playthroughs counted. One with several keeps its own numbers."""
        return _next_session(self.earlier) if self._counts_sessions else planned

    def progress(self, session: int) -> list[Progress]:
        """Of each earlier playthrough that counts: every planned session asks its items anew."""
        launches = self.earlier.launches.values()
        return [one.progress for one in launches if self._counts_sessions or one.session == session]

    def note_answer(self, consent: Consent | None, language: str) -> None:
        """A yes, or with None a no."""

        def answer(player: Player) -> Player:
            self._withdrawals = player.withdrawals
            return replace(player, consent=consent, declined=consent is None, language=language)

        self._changes.append(answer)

    def note_stop(self) -> None:
        self._changes.append(partial(replace, stopped=True))

    def note_language(self, language: str) -> None:
        self._changes.append(partial(replace, language=language))

    def note_withdrawal(self) -> None:
        self._changes.append(_withdrawn)

    def reconsider(self) -> None:
        if self._on_disk or self._changes:
            self.flush(partial(replace, declined=False, stopped=False))

    def forget(self) -> None:
        players.forget(self._path)
        self._forgotten = True

    def before_save(self, playthrough: Playthrough) -> int:
        """Note a playthrough that is about to be saved, and give its session."""

        def add(player: Player) -> Player:
            if playthrough.id not in player.launches and player.withdrawals == self._withdrawals:
                session = _next_session(player) if self._counts_sessions else playthrough.session
                player.launches[playthrough.id] = Launch(playthrough.participant, session)
            return player

        self.flush(add)
        return self.launches.get(playthrough.id, playthrough).session

    def after_save(self, playthrough: str, progress: Progress) -> None:
        def settle(player: Player) -> Player:
            if (launch := player.launches.get(playthrough)) and not launch.withdrawn:
                launch.saved, launch.progress = True, progress
            return player

        self.flush(settle)

    def after_erasure(self, playthroughs: set[str]) -> None:
        self.flush(lambda old: replace(old, launches={k: v for k, v in old.launches.items() if k not in playthroughs}))

    def flush(self, *changes: Change) -> None:
        self._changes += changes
        if not (waiting := tuple(self._changes.copy())) or self._forgotten:
            return
        try:
            with players.locked():
                self._write(waiting)
        except TactfulError as error:
            self._warn(error)
        else:
            for _ in waiting:
                self._changes.popleft()

    def _write(self, changes: tuple[Change, ...]) -> None:
        found = players.load(self._path)
        if self._on_disk and (found is None or found.id != self._latest.id):
            self._forgotten = True  # by "New player" or by `tactful erase`, and it must not come back
            return
        player = deepcopy(found or self.earlier)
        for change in changes:
            player = change(player)
        if player != found:
            players.save(self._path, player)
        self._latest, self._on_disk = player, True

    def _warn(self, error: TactfulError) -> None:
        if not self._warned:
            self._warned = True
            logging.getLogger("tactful").warning("%s The player may not be remembered.", error.message)


def _next_session(player: Player) -> int:
    return max((one.session for one in player.launches.values()), default=0) + 1


def _withdrawn(player: Player) -> Player:
    """The playthroughs' ids stay until their files are gone."""
    launches = {name: replace(one, withdrawn=True, progress=Progress()) for name, one in player.launches.items()}
    return replace(player, consent=None, declined=True, withdrawals=player.withdrawals + 1, launches=launches)
