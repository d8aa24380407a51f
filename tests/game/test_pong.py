from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful_game.commands.article import experiment
from tactful_game.pong.physics import BALL_RADIUS, BOTTOM, HEIGHT, LEFT, RIGHT, TACTFUL, TOP, Pong

levels = st.sampled_from(TACTFUL.levels + experiment.EDITION.levels)


def served(level, seed, autopilot=True):
    pong = Pong(level, Random(seed))
    pong.autopilot = autopilot
    pong.serve()
    return pong


@given(levels, st.integers(0, 10_000))
def test_one_long_step_is_the_same_game_as_many_short_ones(level, seed):
    trainer = served(level, seed)
    window = served(level, seed)
    trainer.advance(3)
    for _ in range(360):
        if window.in_play:
            window.advance(1 / 120)
            assert LEFT - 1e-9 <= window.x <= RIGHT + 1e-9 and TOP - 1e-9 <= window.y <= BOTTOM + 1e-9
    for name in ("x", "y", "vx", "vy", "player", "opponent", "hits", "score", "opponent_score"):
        assert getattr(window, name) == pytest.approx(getattr(trainer, name), abs=1e-4)


@given(levels, st.floats(100, 1900), st.floats(-1, 1), st.floats(0.5, 5))
def test_the_ball_never_passes_a_paddle_and_leaves_as_it_struck(level, speed, place, seconds):
    pong = served(level, 0, autopilot=False)
    offset = place * (level.paddle / 2 + BALL_RADIUS - 1)
    pong.x = LEFT + 10
    pong.y = pong.player + offset
    pong.vx = -speed
    pong.vy = 1e-9
    pong.advance(10.5 / speed)
    assert pong.hits == 1 and pong.vx > speed
    assert abs(pong.vy) == pytest.approx(max(50, level.spin * abs(offset) / (level.paddle / 2)), abs=1e-3)
    assert abs(offset) < 1e-6 or pong.vy * offset > 0
    pong.advance(seconds)
    assert LEFT <= pong.x <= RIGHT


def test_a_finished_level_refuses_to_serve():
    pong = served(TACTFUL.levels[0], 0, autopilot=False)
    while pong.advance(1e9) and not pong.over:
        pong.serve()
    with pytest.raises(ValueError, match="no time to serve"):
        pong.serve()


def share_won(level, delay, error):
    """A model of a person: sees the ball late, extrapolates only in part, and misjudges each return."""
    rng = Random(1)
    won = 0
    for _ in range(60):
        pong = Pong(level, rng)
        while not pong.over:
            pong.serve()
            seen = []
            misjudged = {}
            while pong.in_play:
                seen.append((pong.y, pong.vx, pong.vy))
                y, vx, vy = seen[max(0, len(seen) - 1 - round(delay / 0.05))]
                miss = misjudged.setdefault(pong.hits, rng.gauss(0, error)) * (abs(vx) + abs(vy)) / 600
                pong.target = min(max(y + 0.7 * vy * delay, 0), HEIGHT) + miss
                pong.advance(0.05)
        won += pong.score > pong.opponent_score
    return won / 60


def test_a_newcomer_wins_the_first_level_and_the_last_is_a_fair_fight():
    newcomer = [share_won(level, 0.35, 40) for level in TACTFUL.levels]
    assert newcomer[0] > 0.85 and newcomer == sorted(newcomer, reverse=True)
    assert 0.25 < share_won(TACTFUL.levels[2], 0.25, 28) < 0.75
