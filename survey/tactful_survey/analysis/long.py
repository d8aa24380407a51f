"""The long table: a row for each prompt."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tactful_survey.analysis import columns as fixed
from tactful_survey.analysis.columns import Cell, Column, Kind, PlaythroughRow, PromptRow, Translation
from tactful_survey.analysis.context import context_columns
from tactful_survey.analysis.names import ColumnNames
from tactful_survey.analysis.tables import Table
from tactful_survey.analysis.variables import Variables
from tactful_survey.storage.collection import Collection


def long(collection: Collection[Any]) -> Table:
    records = collection.records
    variables = Variables(records, fixed.RESERVED)
    kind, context_names = _kind_of_values(variables), ColumnNames()
    item = replace(fixed.ITEM, translations=_every_wording(variables))
    parts: list[tuple[list[Column[Any]], bool]] = [  # True for columns about the prompt, not its playthrough
        (fixed.IDENTIFIERS, False),
        ([item, fixed.OUTCOME, replace(fixed.VALUE, kind=kind), *fixed.PROMPT], True),
        (fixed.FILTERS, False),
        (fixed.REPLY, True),
        ([fixed.STOPPED, fixed.SESSION, fixed.LANGUAGE], False),
        (fixed.BLOCK + [fixed.NUMBER] * (kind == "mixed"), True),
        ([fixed.BROWSER], False),
        (context_columns(records, context_names), True),
    ]
    columns = [column for part, _ in parts for column in part]
    of_prompt = [varies for part, varies in parts for _ in part]
    varying = [(place, column.value) for place, column in enumerate(columns) if of_prompt[place]]

    def rows() -> Iterator[list[Cell]]:
        for record in records:
            playthrough, plan = record.playthrough, variables.of(record)
            whole = PlaythroughRow(record, plan, id_reused=playthrough.id in collection.reused)
            shared = [None if varies else one.value(whole) for one, varies in zip(columns, of_prompt, strict=True)]
            for position, prompt in enumerate(record.prompts, 1):
                name, shown = plan.names[prompt.item], plan.items[prompt.item]
                row = PromptRow(prompt, position, name, shown, playthrough, dict(prompt.context))
                cells = shared[:]
                for place, value in varying:
                    cells[place] = value(row)
                yield cells

    return Table(columns, rows, sum(len(record.prompts) for record in records), variables.notes + context_names.notes)


def _kind_of_values(variables: Variables) -> Kind:
    kinds = {one.item.answer_type.cell_kind for one in variables.items.values()}
    return kinds.pop() if len(kinds) == 1 else "mixed" if "text" in kinds else "number"


def _every_wording(variables: Variables) -> dict[str, Translation]:
    """For each language, a line for each item."""
    lines = defaultdict(list)
    for name, variable in variables.items.items():
        for language, item in variable.translations.items():
            columns = item.answer_type.columns()
            labels = columns[0].labels if len(columns) == 1 else {one.suffix[1:]: one.detail for one in columns}
            texts = item.wording, item.instructions, fixed.listed(labels)
            lines[language].append([f"{name}: {text}\n" if text else "" for text in texts])
    return {
        language: Translation(*("".join(part).rstrip() for part in zip(*rows, strict=True)))
        for language, rows in lines.items()
    }
