"""When a press counts, such that nothing is answered by accident."""

DEAD_SECONDS = 0.4
DOUBLE_CLICK_SECONDS = 0.55
STILL_SECONDS = 1.2
FOLLOW_UP_SECONDS = 1.0  # new choices this soon after a reply go on with the same conversation
LONGEST_FRAME = 0.25  # a stalled frame does not use up a wait


class Waits:
    """Two waits guard the choices.

    In the dead time, just after they change, nothing counts. And a press that may have been meant for the game counts
    only once the player has been still, pressing nothing, for over a second with the choices in view.
    """

    def __init__(self) -> None:
        self._t = self._dead_until = self._still_from = self._follow_up_until = 0.0

    @property
    def dead(self) -> bool:
        return self._t < self._dead_until

    @property
    def still(self) -> bool:
        return self._t >= self._still_from

    def pass_time(self, dt: float) -> None:
        self._t += min(dt, LONGEST_FRAME)

    def choices_changed(self) -> None:
        self._dead_until = max(self._dead_until, self._t + DEAD_SECONDS)
        if self._t >= self._follow_up_until:
            self._still_from = self._t + STILL_SECONDS

    def chose(self) -> None:
        self._dead_until, self._follow_up_until = self._t + DOUBLE_CLICK_SECONDS, self._t + FOLLOW_UP_SECONDS

    def pressed_too_soon(self) -> None:
        """Start the dead time again, or the third of three clicks would count."""
        self._dead_until = self._t + DOUBLE_CLICK_SECONDS

    def pressed_for_the_game(self) -> None:
        self._still_from, self._follow_up_until = self._t + STILL_SECONDS, 0.0
