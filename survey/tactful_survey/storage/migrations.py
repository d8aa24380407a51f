"""Bringing records of earlier formats up to date, in memory. Their files stay as they are."""

from collections import Counter

from tactful_survey.storage.records import PONG, Record


def migrate(record: Record) -> Record:
    if record.playthrough.format == 1:
        _from_format_1(record)
    return record


def _from_format_1(record: Record) -> None:
    """Format 1 did not store occasions, the stop or the game, but its prompts, trace and settings imply them."""
    settled: Counter[str] = Counter()
    for prompt in record.prompts:
        prompt.occasion = settled[prompt.item] + 1
        settled[prompt.item] += prompt.outcome in ("valid", "skipped")
    record.playthrough.version = "0.1.0"
    record.playthrough.game = PONG if any(one.name == "fullscreen" for one in record.settings) else None
    record.playthrough.stopped_at = next((step.t for step in record.trace if step.event == "StopRequested"), None)
