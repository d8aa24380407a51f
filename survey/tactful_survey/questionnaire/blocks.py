"""A study's blocks: each is an instrument, or part of one, with a time at which it is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tactful_survey.errors import suggestion
from tactful_survey.questionnaire.instrument import Instrument, ItemEntry, StoredInstrument
from tactful_survey.questionnaire.item_types import MultipleChoice
from tactful_survey.questionnaire.items import Item
from tactful_survey.questionnaire.texts import lacking
from tactful_survey.schema import Checked

When = Literal["before", "during", "each_level", "after"]
WHENS: tuple[When, ...] = ("before", "during", "each_level", "after")
ONLY_BLOCK = "during"  # the id of the block in a study that just names an instrument


@dataclass(frozen=True, slots=True)
class Block(Checked):
    """Empty `subscales` stand for every item, and empty `conditions` for every condition."""

    id: str
    instrument: StoredInstrument
    when: When = "during"
    shuffled: bool = True
    subscales: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()

    @property
    def entries(self) -> list[ItemEntry]:
        wanted = {name.lower() for name in self.subscales}
        return [one for one in self.instrument.item if not wanted or (one.subscale or "").lower() in wanted]

    def items(self, language: str) -> tuple[Item, ...]:
        return tuple(self.instrument.item_from(entry, language) for entry in self.entries)

    def is_for(self, condition: str) -> bool:
        return not self.conditions or condition.casefold() in map(str.casefold, self.conditions)


def untranslated(block: Block, languages: Sequence[str]) -> Iterator[str]:
    """With one language, an item in another is left for the rules to ban and for `study check` to name."""
    instrument = block.instrument
    texts: dict[str, object] = {"instructions": instrument.instructions}
    for entry in block.entries:
        texts |= {f"{entry.id}.{key}": getattr(entry, key) for key in ("text", "ends", "not_applicable")}
        texts |= {f"{entry.id}.options.{code}": label for code, label in (entry.options or {}).items()}
        if entry.type == "scale" and (scale := instrument.scales[entry.scale] if entry.scale else instrument.scale):
            key = f"scales.{entry.scale}" if entry.scale else "scale"
            texts |= {f"{key}.labels": scale.labels} | ({} if entry.ends else {f"{key}.ends": scale.ends})
        if len(languages) > 1 and isinstance(entry.text, str) and entry.text:
            texts[f"{entry.id}.text"] = {entry.language or instrument.language: entry.text}
    return lacking(texts, languages)


def problems_between(blocks: Sequence[Block], conditions: Sequence[str]) -> list[str]:
    found = list(_clashes(blocks, conditions))
    for condition in conditions if not found else ():
        found += _follow_up_problems([block for block in blocks if block.is_for(condition)], blocks)
    return list(dict.fromkeys(found))


def _clashes(blocks: Sequence[Block], conditions: Sequence[str]) -> Iterator[str]:
    """Two blocks may share an instrument, if nobody gets the same item from both."""
    for place, block in enumerate(blocks):
        for other in blocks[:place]:
            if block.instrument != other.instrument:
                shared = _ids(block.instrument) & _ids(other.instrument)
            elif any(block.is_for(name) and other.is_for(name) for name in conditions):
                shared = {one.id for one in block.entries} & {one.id for one in other.entries}
            else:
                continue
            if shared:
                ids = ", ".join(f"'{name}'" for name in sorted(shared)[:5])
                yield (
                    f"the blocks '{other.id}' and '{block.id}' clash: both have the id {ids}. An id is a column, so "
                    "each needs its own. To ask an instrument twice, copy it under new ids."
                )


def _ids(instrument: Instrument) -> set[str]:
    return {name.lower() for name in (*(one.id for one in instrument.item), *instrument.subscales)}


def _follow_up_problems(own: Sequence[Block], every: Sequence[Block]) -> Iterator[str]:
    """`own` are one condition's blocks."""
    asked = {
        item.id: (item, block, (WHENS.index(block.when), place, position))
        for place, block in enumerate(own)
        for position, item in enumerate(block.items(block.instrument.language))
    }
    for item, block, rank in asked.values():
        if not item.show_if:
            continue
        name, start = item.show_if.item, f"the show_if of '{item.id}', in the block '{block.id}', can never hold"
        if name not in asked:
            known = [one.id for other in every for one in other.entries]
            why = "is not asked in every condition that has the block" if name in known else "is no item of the study"
            yield f"{start}: '{name}' {why}.{'' if name in known else suggestion(name, known)}"
            continue
        parent, parents_block, parents_rank = asked[name]
        if parents_rank >= rank and (block.when, parents_block.when) != ("during", "each_level"):
            yield f"{start}: '{name}' does not come before it. Put it earlier."
        answer_type = parent.answer_type
        for answer in item.show_if.answers:
            if answer_type.checked([answer] if isinstance(answer_type, MultipleChoice) else answer) is None:
                yield f"{start} for {answer!r}: '{name}' takes {answer_type.wanted()}."
