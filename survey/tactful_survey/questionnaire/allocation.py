"""Which condition a participant gets in each session."""

from tactful_survey.questionnaire.participants import condition_index


def latin_square(conditions: int) -> list[list[int]]:
    """Williams's design: each condition comes equally often in each place, and equally often after each other one.

    An odd number of conditions needs twice as many rows.
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(conditions)]
    rows = [[(start + shift) % conditions for start in first] for shift in range(conditions)]
    return rows + [row[::-1] for row in rows if conditions % 2 and conditions > 1]


def allocate(participant: str, session: int, *, conditions: int, sessions: int, seed: int) -> int:
    """Participants get the square's rows in seeded, balanced blocks. A row repeats if there are more sessions."""
    if sessions == 1:
        return condition_index(participant, conditions, seed)
    square = latin_square(conditions)
    return square[condition_index(participant, len(square), seed)][(session - 1) % conditions]
