"""Which condition a participant gets in each session."""

from tactful_survey.questionnaire.participants import condition_index


def latin_square(conditions: int) -> list[list[int]]:
    """Williams's design: each condition comes equally often in each place, and equally often after each other one.

    An odd number of conditions needs twice as many rows.
    """
    # The first row goes 0, 1, -1, 2, -2 and so on.
    first_row = []
    for place in range(conditions):
        if place % 2 == 1:
            first_row.append((place + 1) // 2)
        else:
            first_row.append(-(place // 2))

    # Each further row adds one to the row before it.
    rows = []
    for shift in range(conditions):
        rows.append([(condition + shift) % conditions for condition in first_row])

    if conditions % 2 == 1 and conditions > 1:
        rows += [row[::-1] for row in rows]
    return rows


def allocate(participant: str, session: int, *, conditions: int, sessions: int, seed: int) -> int:
    """The index of a participant's condition in this session.

    Participants get the square's rows in seeded, balanced blocks. A row repeats if there are more sessions.
    """
    if sessions == 1:
        return condition_index(participant, conditions, seed)
    square = latin_square(conditions)
    row = square[condition_index(participant, len(square), seed)]
    return row[(session - 1) % conditions]
