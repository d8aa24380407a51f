"""A learned policy: a table, and its file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tactful_agent.conversation.state import THIRDS, State
from tactful_agent.policies.observations import (
    ENCODINGS,
    LONGEST_RUN_SEEN,
    MOST_SKIPS_SEEN,
    REMAINING_STEPS,
    EncodingName,
    Observation,
    Pauses,
)
from tactful_survey.errors import TactfulError
from tactful_survey.files import fingerprint, write_text
from tactful_survey.schema import ANY_CASE, Checked
from tactful_survey.storage.records import Moment


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("this should be a number, not true or false")
    return value


_NUMBER = BeforeValidator(_not_boolean)
_STATE_KEYS = sorted({key for encoding in ENCODINGS.values() for key in encoding.fields})


@dataclass(frozen=True, slots=True, kw_only=True)
class Row(Checked):
    """One state, and what the policy does in it. A Q-value is absent if its action was never tried."""

    level: Annotated[int, Field(ge=0, le=THIRDS), _NUMBER]
    in_game: bool | None = None
    moment: Annotated[Moment | Literal["final"] | None, ANY_CASE] = None
    engaged: bool
    valid_answer: bool | None = None
    slow_answer: bool | None = None
    long_play: bool | None = None
    run: Annotated[int, Field(ge=0, le=LONGEST_RUN_SEEN), _NUMBER] | None = None
    remaining: Annotated[int, Field(ge=0, le=REMAINING_STEPS), _NUMBER] | None = None
    menu_skips: Annotated[int, Field(ge=0, le=MOST_SKIPS_SEEN), _NUMBER] | None = None
    pauses: Annotated[Pauses | None, ANY_CASE] = None
    missed: bool | None = None
    action: Annotated[Literal["ask", "wait"], ANY_CASE]
    q_ask: Annotated[float, _NUMBER] | None = None
    q_wait: Annotated[float, _NUMBER] | None = None
    visits: Annotated[int, Field(ge=0), _NUMBER] = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class PolicyFile(Checked):
    format: Literal[1, 2]
    state: EncodingName
    slow_seconds: Annotated[float, Field(gt=0), _NUMBER]
    trained: dict[str, str | int | float] = field(default_factory=dict)
    states: tuple[Row, ...]

    def save(self, path: Path) -> None:
        """One state a line, so that people and diffs can read it."""
        content = asdict(self)
        rows = [json.dumps({k: v for k, v in row.items() if v is not None}) for row in content.pop("states")]
        head = json.dumps(content, indent=2).removesuffix("\n}")
        write_text(path, head + ',\n  "states": [\n    ' + ",\n    ".join(rows) + "\n  ]\n}\n")


class LearnedPolicy:
    """It only looks up. A state that is not in the table means Wait."""

    def __init__(self, name: str, file: PolicyFile) -> None:
        self.name = name
        fields = ENCODINGS[file.state].fields
        self.fields = fields
        self._observe = ENCODINGS[file.state].observer(file.slow_seconds)
        self._rows: dict[Observation, Row] = {}
        for number, row in enumerate(file.states, 1):
            for key in _STATE_KEYS:
                needed = key in fields
                if needed == (getattr(row, key) is None):
                    cause = "this key is missing" if needed else f"the state '{file.state}' has no such key. Remove it"
                    raise TactfulError(f"{name}: states[{number}].{key}: {cause}.")
            if "long_play" not in fields and (row.level == 0 or row.moment == "final"):
                key = "level: it runs from 1 to 3" if row.level == 0 else "moment: there is no 'final'"
                raise TactfulError(f"{name}: states[{number}].{key} in the state '{file.state}'.")
            state = tuple(getattr(row, key) for key in fields)
            if self._rows.setdefault(state, row) is not row:
                raise TactfulError(f"{name}: states[{number}]: this state is listed twice.")
        asking = sorted(state for state, row in self._rows.items() if row.action == "ask")
        self.fingerprint = fingerprint(json.dumps([file.state, file.slow_seconds, asking]))

    def observe(self, state: State) -> Observation:
        return self._observe(state)

    def chance_of_asking(self, observation: Observation) -> float:
        row = self._rows.get(observation)
        return 1.0 if row is not None and row.action == "ask" else 0.0

    def explain(self, observation: Observation) -> list[str]:
        seen = ", ".join(f"{key} {value}".lower() for key, value in zip(self.fields, observation, strict=True))
        if (row := self._rows.get(observation)) is None:
            return [seen, "No Q-values: training never had a choice here, so wait"]
        ask, wait = ("untried" if q is None else f"{q:.2f}" for q in (row.q_ask, row.q_wait))
        return [seen, f"Q(Ask) {ask}, Q(Wait) {wait}, so {row.action}"]
