"""All the figures of one study."""

from tactful_survey.analysis.report import answers, participation
from tactful_survey.analysis.report.comparisons import Measure, behaviour, compare
from tactful_survey.analysis.report.sample import Sample
from tactful_survey.analysis.report.scores import scores_of
from tactful_survey.analysis.report.timing import by_time
from tactful_survey.storage.collection import Erased


class Section:
    """`any_scores` also has those that nobody has under the rule for gaps."""

    def __init__(self, sample: Sample, erased: list[Erased], min_answered: float) -> None:
        self.sample, self.min_answered = sample, min_answered
        self.overview = participation.Overview(sample)
        self.flows = participation.flows(sample, erased)
        self.asking = {name: participation.Asking(sample, name) for name in sample.conditions}
        self.any_scores = scores_of(sample, min_answered)
        self.scores = {name: one for name, one in self.any_scores.items() if one.summary(min_answered)}
        measures = [Measure(name, s.variable.title, s.ends, s.values[min_answered]) for name, s in self.scores.items()]
        self.comparisons, self.behaviour = compare(sample, measures), compare(sample, behaviour(sample))
        self.times = list(by_time(sample, self.any_scores.values()))
        self.answers = answers.by_item(sample)
        self.scales = answers.by_scale(self.answers)

    def figures(self) -> dict[str, list[dict[str, object]]]:
        """For `--json`."""
        scores = []
        for name, score in self.scores.items():
            if one := score.summary(self.min_answered):
                (low, high), found = one.interval or (None, None), score.reliability
                own = {"score": name, "n": one.n, "mean": one.mean, "sd": one.sd, "low": low, "high": high}
                scores.append(own | {"reliability": found.value if found and found.value >= 0 else None})
        return {
            "comparisons": [one.figures() for one in self.comparisons],
            "behaviour": [one.figures() for one in self.behaviour],
            "scores": scores,
            "timing": [one.figures() for one in self.times],
            "flow": [{"condition": name, **flow.figures()} for name, flow in self.flows.items()],
        }
