"""The researcher's erasure of a participant."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tactful_survey.questionnaire.participants import id_key, name_keys, plain_id, same_number
from tactful_survey.storage import store
from tactful_survey.storage.collection import require_study
from tactful_survey.storage.copies import Copies, Deletion, erase, find_copies
from tactful_survey.storage.folders import Unread, list_folders
from tactful_survey.storage.headers import Header
from tactful_survey.storage.id_checks import assigned_by_number
from tactful_survey.storage.parallel import TellProgress


@dataclass
class ParticipantFiles:
    """What looking for a participant found.

    `study_unknown` has the ID's playthroughs that are too damaged to tell whether they are of the study asked for.
    `same_number` has other IDs with its participant number.
    `may_hold_more` has those of `unread` in which further files of the ID may be.
    """

    playthroughs: list[Copies]
    study_unknown: list[Copies]
    same_number: list[str]
    unread: list[Unread]
    may_hold_more: list[Unread]


def find_participant(
    folders: Sequence[Path], participant: str, study: str | None, progress: TellProgress
) -> ParticipantFiles:
    """Every file of this participant: renamed copies, damaged, temporary and binned files too."""
    listing = list_folders(folders)
    everything = list(find_copies(listing, progress).values())
    headers = [one.header for one in everything]
    keys = name_keys(participant)
    own = [one for one in everything if _is_of_participant(one, participant, keys)]

    # Where there are other studies, only those of the study that was named
    study_unknown = []
    if study is not None:
        studies = {header.study for header in headers if header.study}
        require_study(study, studies)
        if any(name.casefold() != study.casefold() for name in studies):
            study_unknown = [one for one in own if one.header.study is None]
            own = [one for one in own if one.header.is_of(study)]
    own.sort(key=lambda one: (_study_of(one.header), str(one.header.started_at)))

    # Who else may be the same person
    own_studies = {study.casefold()} if study else {_study_of(one.header) for one in own}
    if own_studies:
        headers = [header for header in headers if _study_of(header) in own_studies]
    others = (one.participant or "" for one in assigned_by_number(headers, headers) if not one.pilot)

    may_hold_more = [entry for entry in listing.unread if _may_hold_more(entry, keys)]
    return ParticipantFiles(own, study_unknown, same_number(participant, others), listing.unread, may_hold_more)


def erase_participant(folders: Sequence[Path], participant: str, playthroughs: Sequence[Copies]) -> Deletion:
    return erase(playthroughs, folders, id_key(participant))


def _is_of_participant(copies: Copies, participant: str, keys: set[str]) -> bool:
    """By the ID in its files or, if they have lost it, by the hash in their names."""
    if copies.header.participant:
        return plain_id(copies.header.participant) == plain_id(participant)
    return copies.key in keys


def _may_hold_more(entry: Unread, keys: set[str]) -> bool:
    """Anything that is missing may, unless it is named for somebody else."""
    name = store.FILE_NAME.search(entry.path.name)
    return entry.is_missing and (name is None or name["key"] in keys)


def _study_of(header: Header) -> str:
    return (header.study or "").casefold()
