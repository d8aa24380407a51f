"""The long table: a row for each prompt."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from tactful_survey.analysis import columns as fixed
from tactful_survey.analysis.columns import Cell, Column, Kind, PlaythroughRow, PromptRow, Translation
from tactful_survey.analysis.context import context_columns
from tactful_survey.analysis.names import ColumnNames
from tactful_survey.analysis.tables import Layout
from tactful_survey.analysis.variables import Variables
from tactful_survey.storage.records import Record


class Long(Layout):
    def __init__(self, samples: list[Record]) -> None:
        self._variables = variables = Variables(samples, fixed.RESERVED)
        kind, context_names = _kind_of_values(variables), ColumnNames()
        item = replace(fixed.ITEM, translations=_every_wording(variables))
        codes = tuple(code for one in variables.items.values() for code in one.codes)
        parts: list[tuple[list[Column[Any]], bool]] = [  # True for columns about the prompt, not its playthrough
            (fixed.IDENTIFIERS, False),
            ([item, fixed.OUTCOME, replace(fixed.VALUE, kind=kind, codes=codes), *fixed.PROMPT], True),
            (fixed.FILTERS, False),
            (fixed.REPLY, True),
            ([fixed.STOPPED, fixed.SESSION, fixed.LANGUAGE], False),
            (fixed.BLOCK + [fixed.NUMBER] * (kind == "mixed"), True),
            ([fixed.BROWSER], False),
            (context_columns(samples, context_names), True),
        ]
        self.columns = [column for part, _ in parts for column in part]
        self.notes = variables.notes + context_names.notes
        self._of_prompt = [varies for part, varies in parts for _ in part]
        self._varying = [(place, one.value) for place, one in enumerate(self.columns) if self._of_prompt[place]]

    @property
    def layout(self) -> object:
        """The items' names are cells here."""
        return super().layout, self._variables.layout

    def rows(self, record: Record) -> list[list[Cell]]:
        whole, rows = PlaythroughRow(record, plan := self._variables.of(record)), []
        shared = [
            None if varies else one.value(whole) for one, varies in zip(self.columns, self._of_prompt, strict=True)
        ]
        for position, prompt in enumerate(record.prompts, 1):
            name, shown = plan.names[prompt.item], plan.items[prompt.item]
            row = PromptRow(prompt, position, name, shown, record.playthrough, dict(prompt.context))
            rows.append(cells := shared[:])
            for place, value in self._varying:
                cells[place] = value(row)
        return rows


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
