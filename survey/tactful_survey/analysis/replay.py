"""Auditing stored playthroughs."""

from tactful_survey.errors import TactfulError
from tactful_survey.sleec import RuleBook, Violation, audit, stored_rules
from tactful_survey.storage.records import Record


def audit_record(record: Record, book: RuleBook | None = None) -> list[Violation]:
    """Replay a playthrough against these rules, or else against the ones that it ran under."""
    try:
        return audit(book or stored_rules(record.playthrough.rules), record.trace)
    except (TypeError, ValueError, KeyError):
        raise TactfulError("a measure in its trace has the wrong type.") from None
