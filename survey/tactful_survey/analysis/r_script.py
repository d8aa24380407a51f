"""The R script that goes beside a CSV export, and reads it with the right types."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tactful_survey.analysis.columns import Column
from tactful_survey.analysis.formats import FORMULA_GUARD
from tactful_survey.analysis.tables import Table
from tactful_survey.errors import TactfulError
from tactful_survey.files import fingerprint, os_errors_named, write_text

_CLASSES = {"text": "character", "mixed": "character", "integer": "numeric", "number": "numeric", "boolean": "logical"}
_GROUPS = ("study", "condition", "language", "item", "block", "left_at")  # factors with the levels that occur
_HEAD = """\
# Reads an export of Tactful Pong into the data frame `answers`. Use it from a script of your own:
#   source("THIS-FILE", chdir = TRUE)
# Empty cells are NA, and the text "NA" stays text. Ratings stay numbers: as_factor(answers$ITEM) gives their labels.
"""
_BODY = """
answers <- read.csv({file}, col.names = names(classes), colClasses = unname(classes), check.names = FALSE,
                    na.strings = "", encoding = "UTF-8")
# The CSV has an apostrophe wherever a spreadsheet might see a formula. It is taken out again here,
# except in the rows under `own_apostrophes`, whose text had such an apostrophe of its own.
for (name in names(classes)[classes == "character"]) {{
  rows <- setdiff(grep("'", answers[[name]], fixed = TRUE), own_apostrophes[[name]])
  answers[[name]][rows] <- gsub({guard}, "", answers[[name]][rows], perl = TRUE)
}}
as_factor <- function(x, labels = attr(x, "labels")) {{
  levels <- sort(unique(c(unname(labels), x)))
  factor(x, levels, make.unique(ifelse(levels %in% labels, names(labels)[match(levels, labels)], levels)))
}}
for (name in names(factors)) {{
  answers[[name]] <- factor(answers[[name]], factors[[name]], make.unique(names(factors[[name]])))
}}
for (name in names(labels)) attr(answers[[name]], "labels") <- labels[[name]]
for (name in groups) answers[[name]] <- factor(answers[[name]])
for (name in times) {{
  answers[[name]] <- as.POSIXct(sub(":(..)$", "\\\\1", answers[[name]]), "UTC", format = "%Y-%m-%dT%H:%M:%OS%z")
}}
rm(classes, factors, labels, groups, times, own_apostrophes, name, rows)
"""


def write_r_script(table: Table, csv: Path) -> list[str]:
    """Gives a note for the user. A script of that name stays as it is if somebody has written or changed it."""
    path = csv.with_name(f"{csv.stem}.R")
    try:
        with os_errors_named(path, "be read"):
            earlier = path.read_bytes().decode("ascii", "replace").replace("\r\n", "\n") if path.exists() else None
        if earlier is not None and earlier != _signed(earlier.rpartition("# Check: ")[0]):
            return [f"{path} is your own, and was left as it is. Rename it to get the R script that reads this export."]
        body = _BODY.format(file=_quoted(csv.name), guard=_quoted(FORMULA_GUARD))
        write_text(path, _signed(_HEAD + "\n" + _definitions(table) + _own_apostrophes(table, csv) + body))
    except TactfulError as error:
        return [f"{error.message} The export itself is whole."]
    return [f"{path} reads it into R."]


def _signed(script: str) -> str:
    return f"{script}# Check: {fingerprint(script)}. The next export replaces this file, unless you have changed it.\n"


def _definitions(table: Table) -> str:
    columns = table.columns
    classes = (f"{_quoted(one.name)} = {_quoted(_CLASSES[one.kind])}" for one in columns)
    factors = {one.name: levels for one in columns if (levels := _levels(one))}
    labels = {one.name: dict(one.labels) for one in columns if one.labels and one.kind != "text"}
    plain = [one for one in columns if one.kind == "text" and (not one.translations or one.name == "item")]
    groups = [one.name for one in plain if one.name in _GROUPS]
    times = [one.name for one in plain if one.name in ("started_at", "asked_at")]
    lines = [f"classes <- {_call('c', classes)}"]
    for name, by_column in (("factors", factors), ("labels", labels)):
        vectors = (
            f"{_quoted(column)} = setNames({_vector(own)}, {_vector(own.values())})"
            for column, own in by_column.items()
        )
        lines.append(f"{name} <- {_call('list', vectors)}")
    lines += [f"{name} <- {_vector(own)}" for name, own in (("groups", groups), ("times", times))]
    return "\n".join(lines) + "\n"


def _own_apostrophes(table: Table, csv: Path) -> str:
    """By column, the rows from 1 whose text has an apostrophe that cannot be told from one that the CSV adds."""
    found = defaultdict(list)
    if _may_have_guards(csv):
        guard = re.compile(FORMULA_GUARD)
        for number, row in enumerate(table.rows(), 1):
            for column, cell in zip(table.columns, row, strict=True):
                if isinstance(cell, str) and "'" in cell and guard.search(cell):
                    found[column.name].append(number)
    vectors = (f"{_quoted(name)} = {_vector(rows)}" for name, rows in found.items())
    return f"own_apostrophes <- {_call('list', vectors)}\n"


def _may_have_guards(csv: Path) -> bool:
    """Most exports have none, and looking through the file is much quicker than making its rows again."""
    pattern = re.compile(rb"""'"*[=+\-@\t\r]""")
    with os_errors_named(csv, "be read"), csv.open("rb") as file:
        return any(map(pattern.search, file))


def _levels(column: Column[Any]) -> dict[int | str, str]:
    """Of a column that holds one of a few words or codes: each of them, with its label."""
    if column.kind != "text":
        return {}
    return dict(column.labels) or {word: word for word in column.words}


def _call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}(" + ",".join(f"\n  {argument}" for argument in arguments) + "\n)"


def _vector(values: Iterable[int | str]) -> str:
    return f"c({', '.join(_quoted(one) if isinstance(one, str) else str(one) for one in values)})"


def _quoted(text: str) -> str:
    """An R string in plain ASCII, which any locale reads alike and no text can break out of."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if " " <= c <= "~" else f"\\U{{{ord(c):x}}}" for c in escaped) + '"'
