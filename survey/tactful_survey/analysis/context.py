"""The long table's columns for the game's own facts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from tactful_survey.analysis.columns import Cell, Column, Kind, PromptRow
from tactful_survey.analysis.names import ColumnNames
from tactful_survey.storage.records import Record

LONGEST_NAME = 48  # SPSS allows 64 bytes, with the prefix and any ending


def context_columns(records: Sequence[Record], names: ColumnNames) -> list[Column[PromptRow]]:
    """One for each name, in the order in which they were first stored."""
    types: dict[str, set[type]] = defaultdict(set)
    for record in records:
        for prompt in record.prompts:
            for name, value in prompt.context:
                types[name].add(type(value))
    return [
        Column(
            names.claim("context_" + re.sub(r"[^A-Za-z0-9]", "_", name[:LONGEST_NAME]), f"the game's fact '{name}'"),
            _kind_of(found),
            f"The game's fact '{name}' when the item appeared. Empty if the game gave none",
            partial(_fact, name),
        )
        for name, found in types.items()
    ]


def _kind_of(types: set[type]) -> Kind:
    if str in types:
        return "text" if len(types) == 1 else "mixed"
    return "number" if float in types else "integer"


def _fact(name: str, row: PromptRow) -> Cell:
    return row.context.get(name)
