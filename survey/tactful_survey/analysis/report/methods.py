"""The methods paragraph, built from what happened."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from tactful_survey import __version__
from tactful_survey.analysis.report.digests import Setup
from tactful_survey.analysis.report.participation import Asking
from tactful_survey.analysis.report.sample import LEAST_FOR_INTERVAL
from tactful_survey.sleec import stored_rules
from tactful_survey.storage.records import PONG
from tactful_survey.vocabulary import load_game_rules

if TYPE_CHECKING:
    from tactful_survey.analysis.report.section import Section

_POLICIES = {
    "shipped": "by the shipped policy, which was learned against simulated players",
    "article-ethical": "by the policy of the ethical agent of Roselló-Marín et al. (2025), as we reproduced it",
    "article-unethical": "by the policy of the unethical agent of Roselló-Marín et al. (2025), as we reproduced it",
    "file": "by a policy file of the study's own",
    "breaks": "by a schedule that asks in every menu",
    "eager": "by a schedule that asks whenever it may",
    "random": "by a schedule that asks at half of its chances",
    "end": "by a schedule that waits for the final screen",
}
_WHENS = {
    "before": "in a form before play",
    "during": "as the chatbot's own questions",
    "each_level": "in a form after each level",
    "after": "in a form after the last level",
}
_MOMENTS = {"start": "before play", "rally": "in a rally", "pause": "between points", "menu": "in a menu"}


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def needed(min_answered: float) -> str:
    if min_answered in (0, 1):
        return "every item" if min_answered else "at least one item"
    return f"at least {100 * min_answered:g}% of the items"


def methods(section: "Section") -> list[str]:
    """A few short paragraphs."""
    parts = _participants, _design, _instruments, _analysis
    return [text for part in parts if (text := " ".join(part(section)))]


def _participants(section: "Section") -> Iterator[str]:
    overview, sample, setups = section.overview, section.sample, section.sample.count_setups()
    days = (
        f"on {overview.first_day}"
        if overview.first_day == overview.last_day
        else f"from {overview.first_day} to {overview.last_day}"
    )
    yield (
        f"We recorded {count(overview.playthroughs, 'playthrough')} under "
        f"{count(overview.participants, 'participant ID')} "
        f"{days}, of which {overview.finished:,} finished the game and any forms without stopping the questions."
    )
    if overview.stopped:
        yield f"The player stopped the questions in {count(overview.stopped, 'playthrough')}."
    if overview.left:
        steps = _listed(f"{n:,} {place.words}" for place, n in overview.left_at.items())
        yield f"The player left early in {count(overview.left, 'playthrough')}: {steps}."
    if overview.declined_offer:
        declined = count(overview.declined_offer, "playthrough")
        yield f"The final offer of the remaining questions was declined in {declined}."
    if overview.simulated:
        yield f"Simulated players, not people, made {overview.simulated:,} of them."
    if overview.pilots:
        yield f"The data include {count(overview.pilots, 'pilot run')}."
    names = {PONG: "Tactful Pong, three levels of Pong against the computer", None: "one that had the chatbot added"}
    games = _tally((names.get(one.game, str(one.game)), n) for one, n in setups.items())
    yield from (f"{f'In {n:,} of them the' if len(games) > 1 else 'The'} game was {game}." for game, n in games.items())
    if online := sum(n for one, n in setups.items() if one.browser):
        yield (
            f"{'All' if online == overview.playthroughs else f'{online:,}'} of the playthroughs ran in a browser, by "
            "link."
        )
    if len(languages := _tally((one.language, n) for one, n in setups.items() if one.language)) > 1:
        yield f"The languages were {_listed(f'{tag} ({n:,})' for tag, n in languages.items())}."
    ended = sample.seconds[sample.finished] if overview.finished else sample.seconds
    low, middle, high = np.quantile(ended, [0.25, 0.5, 0.75]) / 60
    spread = f" (quartiles {low:.1f} and {high:.1f})" * (len(ended) >= LEAST_FOR_INTERVAL)
    which = "finished playthrough" if overview.finished else "playthrough"
    yield f"A {which} took a median of {middle:.1f} minutes{spread}."
    yield f"Consent came before any question (text version {_listed(sorted({one.consent_version for one in setups}))})."
    withdrew, erased = (sum(getattr(flow, kind) for flow in section.flows.values()) for kind in ("withdrew", "erased"))
    if withdrew or erased:
        yield (
            f"Besides these, {count(withdrew, 'playthrough')} ended in a withdrawal and {erased:,} in an erasure "
            "by the researcher. Their answers were deleted."
        )
    else:
        yield "No withdrawal or erasure is on record."


def _design(section: "Section") -> Iterator[str]:
    sample, overview = section.sample, section.overview
    if len(sample.conditions) > 1:
        design = "within" if _is_within(section) else "between"
        yield f"The study compared {len(sample.conditions)} conditions {design} participants."
        yield f"Conditions were allocated {_listed(_allocations(section))}."
        if overview.in_several_conditions:
            yield f"{count(overview.in_several_conditions, 'participant')} played in more than one."
    if (sessions := _planned_sessions(section)) > 1:
        yield (
            f"The study planned {sessions} sessions for each participant, and {_came_back(section):,} of "
            f"{overview.participants:,} played more than one."
        )
    for name, asking in section.asking.items():
        setups, people = sample.count_setups(name), count(section.flows[name].people, "participant")
        how = _listed(map(_timing, setups))
        yield f"In the condition “{name}” ({people}), {how}. {_what_came(asking)}"
    rules = _listed(_rules(text) for text in dict.fromkeys(one.rules for one in sample.setups))
    yield (
        f"Every prompt had to pass {rules}, and replaying the playthroughs found "
        f"{count(len(overview.violations), 'violation')}."
    )
    if overview.failed_saves:
        yield f"Saving failed {count(len(overview.failed_saves), 'time')}, and nothing was asked meanwhile."


def _planned_sessions(section: "Section") -> int:
    """0 if no file tells."""
    return max(setup.sessions or 0 for setup in section.sample.setups)


def _came_back(section: "Section") -> int:
    """How many people played in more than one session."""
    sample = section.sample
    attended = set(zip(sample.person.tolist(), (one.session for one in sample.playthroughs), strict=True))
    return sum(n > 1 for n in Counter(person for person, _ in attended).values())


def _is_within(section: "Section") -> bool:
    """Whether each participant was meant to meet several conditions, however many of them did."""
    sessions = _planned_sessions(section)
    if sessions > 1:
        return True
    most_met_several = any(one.is_paired for one in section.behaviour)
    if sessions == 1:  # only the researcher can have made it so, by naming each condition
        return most_met_several and any(setup.condition_given for setup in section.sample.setups)
    return most_met_several or bool(section.overview.in_several_conditions and _came_back(section))


def _allocations(section: "Section") -> Iterator[str]:
    sample, ways = section.sample, Counter[str]()
    for one, setup in zip(sample.playthroughs, sample.setup.tolist(), strict=True):
        if sample.setups[setup].condition_given or one.conditions == 1:
            ways["by the researcher"] += 1
        elif one.arrival:
            ways["by order of arrival, in seeded balanced blocks"] += 1
        elif len(one.participant) == 13 and re.fullmatch(r"P\d+", one.participant):
            ways["at random, through a generated ID"] += 1
        else:
            ways["by participant number, in seeded balanced blocks"] += 1
    order = ", with the sessions in a counterbalanced order" if _is_within(section) else ""
    for way, n in ways.items():
        yield way + order * way.endswith("blocks") + f" ({count(n, 'playthrough')})" * (len(ways) > 1)


def _timing(setup: Setup) -> str:
    if not any(block.when == "during" for block in setup.blocks):
        return "every item was in a form, and the chatbot chose no moments"
    return f"the chatbot chose its moments {_POLICIES.get(setup.policy, f'by the policy “{setup.policy}”')}"


def _what_came(asking: Asking) -> str:
    kinds = {"in forms": asking.in_forms, "at the player's request": asking.requested}
    kinds |= {f"unrequested {words}": asking.unrequested[moment] for moment, words in _MOMENTS.items()}
    where = _listed(f"{n:,} {words}" for words, n in kinds.items() if n)
    return f"It showed {count(asking.prompts, 'prompt')}{f': {where}' * bool(where)}."


def _rules(text: str) -> str:
    for name in ("default", "minimal"):
        if text == load_game_rules(name).text:
            return f"the {name} SLEEC rules"
    return f"a set of {count(len(stored_rules(text).rules), 'SLEEC rule')}"


def _instruments(section: "Section") -> Iterator[str]:
    sample, conditions, credited = section.sample, defaultdict(list), set()
    for name in sample.conditions:
        for block in dict.fromkeys(block for setup in sample.count_setups(name) for block in setup.blocks):
            conditions[block].append(f"“{name}”")
    for block, names in sorted(conditions.items(), key=lambda pair: (-len(pair[1]), pair[1])):
        where = f"In {_listed(names) if len(names) < len(sample.conditions) else 'every condition'}, "
        where *= len(sample.conditions) > 1
        credit = f" ({block.credit})" * bool(block.credit and block.credit not in credited)
        credited.add(block.credit)
        yield (
            f"{where}{count(block.size, 'item')} of {block.name}{credit} could come {_WHENS[block.when]}, "
            f"in {'shuffled' if block.shuffled else 'fixed'} order, answered {block.answered}."
        )
    yield "We know of no evidence that a questionnaire stays valid when a chatbot gives it inside a game."


def _analysis(section: "Section") -> Iterator[str]:
    overview, variables = section.overview, [score.variable for score in section.scores.values()]
    if variables:
        special = [one for one in variables if not one.is_plain_mean]
        yield from (f"The score {one.name} is {one.formula}." for one in special)
        if len(special) < len(variables):
            yield (
                f"{'Every other' if special else 'A'} subscale score is the mean of its items, with reversed items "
                "turned round."
            )
        gaps = "; a gap counts as the mean of the other items" * (section.min_answered < 1)
        yield f"A subscale score needs an answer to {needed(section.min_answered)}{gaps}."
        if overview.repeats:
            yield "Repeated answers to an item were averaged first."
        if overview.continued:
            yield "A remembered player's playthroughs that go on from one another count as one for scores."
    if overview.returning:
        yield (
            "The playthroughs of a participant who played more than once were averaged, so that each person counts "
            "once."
        )
    if overview.has_checks:
        yield (
            f"An attention check was failed in {count(len(overview.failed_checks), 'playthrough')}, and none was "
            "excluded for it."
        )
        if overview.skipped_checks:
            skipped = count(len(overview.skipped_checks), "playthrough")
            yield f"A check was skipped or left unanswered in {skipped}, which counts as neither passed nor failed."
    if kinds := {one.is_paired for one in (*section.comparisons, *section.behaviour) if one.test}:
        tests = _listed("paired t tests" if kind else "Welch's t tests" for kind in sorted(kinds))
        yield (
            f"Conditions were compared by two-sided {tests}, with Hedges' g. Holm's method adjusted p across the "
            "scores, and apart from that across the measures of behaviour."
        )
        if False in kinds and _is_within(section):
            yield (
                "Where too few participants met both conditions for a paired test, Welch's test counted each of them "
                "in the condition that they met first."
            )
        if True in kinds:
            yield "For pairs, g is the difference over the pooled SD, corrected with n − 1 degrees of freedom."
    if unvarying := sum(one.differs_without_variation for one in (*section.comparisons, *section.behaviour)):
        yield f"In {count(unvarying, 'comparison')} the conditions differed with no variation, so no test was possible."
    versions = _listed(sorted({one.version for one in section.sample.setups if one.version}))
    yield (
        f"{f'Tactful Pong {versions} collected the data, and version' if versions else 'Tactful Pong'} {__version__} "
        "analysed them."
    )


def _tally(pairs: Iterable[tuple[str, int]]) -> Counter[str]:
    return sum((Counter({key: n}) for key, n in pairs), Counter())


def _listed(words: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(others)} and {last}" if others else last
