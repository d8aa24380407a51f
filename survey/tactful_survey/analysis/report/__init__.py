"""The report: one self-contained HTML page, with a section for each study."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from tactful_survey.analysis.report import methods, pictures, scores, summaries, timing, wording
from tactful_survey.analysis.report.extracts import FAST_SECONDS, LEAST_FOR_FAST, LEAST_FOR_IDENTICAL, Extract
from tactful_survey.analysis.report.procedure import Procedure
from tactful_survey.analysis.report.sample import Sample
from tactful_survey.analysis.report.section import FIGURE_KEYS, Section
from tactful_survey.analysis.variables.variables import Variables
from tactful_survey.files import write_text
from tactful_survey.storage.collection import Collection

MOST_LISTED = 200


class Report:
    """`variables` are by study, and `extracts` are those of the collection's playthroughs."""

    def __init__(
        self,
        collection: Collection,
        variables: Mapping[str, Variables],
        extracts: Iterable[Extract],
        min_answered: float,
    ) -> None:
        self._collection = collection
        self._min_answered = min_answered
        self._sections: dict[str, Section] = {}
        by_study = _by_study(extracts)
        for study in sorted(by_study):
            erased = [one for one in collection.erased if one.study == study]
            self._sections[study] = Section(Sample(by_study[study], variables[study]), erased, min_answered)

    def figures(self) -> dict[str, list[dict[str, object]]]:
        found: dict[str, list[dict[str, object]]] = {key: [] for key in FIGURE_KEYS}
        for study, section in self._sections.items():
            for key, rows in section.figures().items():
                found[key] += [{"study": study} | row for row in rows]
        return found

    def write(self, path: Path) -> None:
        from jinja2 import Environment, PackageLoader, StrictUndefined

        environment = Environment(
            loader=PackageLoader(__name__, "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals |= {
            "count": wording.count,
            "needed": wording.needed(self._min_answered),
            "min_answered": self._min_answered,
            "methods": methods.methods,
            "pictures": pictures,
            "MOST_LISTED": MOST_LISTED,
            "LEAST_FOR_INTERVAL": summaries.LEAST_FOR_INTERVAL,
            "FAST_SECONDS": FAST_SECONDS,
            "LEAST_FOR_FAST": LEAST_FOR_FAST,
            "LEAST_FOR_IDENTICAL": LEAST_FOR_IDENTICAL,
            "LEAST_FOR_RELIABILITY": scores.LEAST_FOR_RELIABILITY,
            "MOMENT_TITLES": timing.MOMENT_TITLES,
        }
        page = environment.get_template("page.html").render(
            studies=self._sections,
            # These notes name files. A path can hold a user's name, and a report is passed on.
            notes=[note for note in self._collection.notes if not note.startswith("Passed over")],
            damaged=len(self._collection.damaged),
            unplaced=sum(one.study not in self._sections for one in self._collection.erased),
        )
        write_text(path, page)


def _by_study(extracts: Iterable[Extract]) -> dict[str, list[Extract]]:
    """A procedure holds the whole text of the rules, so only one copy of each is kept."""
    by_study = defaultdict(list)
    procedures: dict[Procedure, Procedure] = {}
    for extract in extracts:
        extract.procedure = procedures.setdefault(extract.procedure, extract.procedure)
        by_study[extract.stored.study].append(extract)
    return by_study
