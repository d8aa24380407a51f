"""The report: one self-contained HTML page, with a section for each study."""

from collections import defaultdict
from pathlib import Path

from tactful_survey.analysis.report import digests, methods, pictures, sample, scores, timing
from tactful_survey.analysis.report.section import Section
from tactful_survey.files import write_text
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Record

MOST_LISTED = 200


class Report:
    """Of a collection whose findings are digests, made with these samples."""

    def __init__(self, collection: Collection, samples: list[Record], min_answered: float) -> None:
        by_study = defaultdict(list)
        for one in collection.playthroughs:
            by_study[one.study].append(one)
        self._collection, self._min_answered = collection, min_answered
        self._sections = {
            name: Section(
                sample.Sample(by_study[name], variables),
                [one for one in collection.erased if one.study == name],
                min_answered,
            )
            for name, variables in digests.ReportDigester(samples).variables.items()
            if name in by_study  # its last participant may just have withdrawn
        }

    def figures(self) -> dict[str, list[dict[str, object]]]:
        found: dict[str, list[dict[str, object]]] = {
            key: [] for key in ("comparisons", "behaviour", "scores", "timing", "flow")
        }
        for name, section in self._sections.items():
            for key, rows in section.figures().items():
                found[key] += [{"study": name} | row for row in rows]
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
            "count": methods.count,
            "needed": methods.needed(self._min_answered),
            "min_answered": self._min_answered,
            "methods": methods.methods,
            "pictures": pictures,
            "digests": digests,
            "MOST_LISTED": MOST_LISTED,
            "LEAST_FOR_INTERVAL": sample.LEAST_FOR_INTERVAL,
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
