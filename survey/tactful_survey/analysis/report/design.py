"""What each condition was set up to ask, for the report's methods paragraph."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tactful_survey.questionnaire.blocks import When
from tactful_survey.questionnaire.item_types import ItemType, Scale
from tactful_survey.storage.records import Playthrough, Record


class BlockAsked(NamedTuple):
    """A block, as some conditions met it. `answered` names the types of its items."""

    name: str
    credit: str
    size: int
    when: When
    shuffled: bool
    answered: str
    conditions: tuple[str, ...] = ()


class Setup(NamedTuple):
    """`policy` is None where every item was in a form, which leaves a policy nothing to do."""

    condition: str
    policy: str | None
    policy_fingerprint: str
    rules_fingerprint: str


def blocks_asked(records: list[Record]) -> list[BlockAsked]:
    conditions = defaultdict(set)
    for playthrough in _one_of_each_kind(records):
        for block in _blocks(playthrough):
            conditions[block].add(playthrough.condition)
    return [block._replace(conditions=tuple(sorted(names))) for block, names in conditions.items()]


def setups(records: list[Record]) -> list[Setup]:
    found = []
    for one in _one_of_each_kind(records):
        policy = one.policy if any(block.when == "during" for block in _blocks(one)) else None
        found.append(Setup(one.condition, policy, one.policy_fingerprint * bool(policy), one.rules_fingerprint))
    return sorted(dict.fromkeys(found), key=lambda setup: setup.condition)


def _one_of_each_kind(records: list[Record]) -> list[Playthrough]:
    kinds = {}
    for one in (record.playthrough for record in records):
        setup = one.format, one.condition, one.policy, one.policy_fingerprint, one.rules_fingerprint
        kinds[setup, id(one.instrument), id(one.blocks), frozenset(one.order + one.done_earlier)] = one
    return list(kinds.values())


def _blocks(playthrough: Playthrough) -> Iterator[BlockAsked]:
    is_control = playthrough.policy == "end" and playthrough.format > 1  # in format 1, it had no form
    meant = set(playthrough.order + playthrough.done_earlier)
    for block in playthrough.all_blocks:
        instrument = block.instrument
        items = [item for item in block.items(instrument.language) if item.id in meant]
        if items and block.is_for(playthrough.condition):
            when = "after" if is_control and block.when == "during" else block.when
            answered = " or ".join(dict.fromkeys(_how_answered(item.answer_type) for item in items))
            yield BlockAsked(instrument.name, instrument.credit, len(items), when, block.shuffled, answered)


def _how_answered(answer_type: ItemType) -> str:
    if isinstance(answer_type, Scale):
        return f"on a {'slider' if answer_type.is_slider else 'scale'} of {len(answer_type.values)} points"
    return f"with a {answer_type.name}"
