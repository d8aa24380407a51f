"""Pong's scenes in the browser. Brython runs this, and pong.js shows what it says. It imports as little as `pong`."""

from __future__ import annotations

from math import inf

from browser import window

from tactful_game.pong import cards, physics
from tactful_game.pong.effects import TRAIL_STEPS
from tactful_game.pong.flow import Flow
from tactful_game.pong.match import GRACE_SECONDS, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS = ("speed", "volume", "text_size", "high_contrast", "reduced_motion", "fullscreen")
_PAUSING = ("paused", "settings")


class Chance:
    """The browser's random numbers."""

    def random(self) -> float:
        return float(window.Math.random())

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()


class Page:
    """`chat` is a TactfulChat. Scenes lie in a stack, so that the pause menu and the settings lead back."""

    def __init__(self, chat: Any, screen: Any) -> None:
        self._chat, self._screen, self._rng = chat, screen, Chance()
        first = screen.firstSettings()
        self._settings: dict[str, str] = {name: first[name] for name in SETTINGS}
        self._flow = Flow(physics.TACTFUL, self._rng)
        self._match = self._new_match()
        self._scenes: list[str] = []
        screen.apply(self._settings)
        self._set_court()
        self._draw()  # a browser that cannot draw the court must fail now, before the consent

    def begin(self, results: list[list[int]]) -> None:
        """Start, or go on from the menu after the levels that the server knows of."""
        self._flow = Flow(physics.TACTFUL, self._rng, [(own, theirs) for own, theirs in results])
        self._chat.noteSettings(self._settings)
        self._tell()
        self._go("result" if results else "start")

    def press(self, name: str) -> None:
        if name == "play" and not self._chat.needsConsent:
            self._chat.playOn()
            self._go_on()
            self._match = self._new_match()
            self._go("match")
        elif name == "play_on":
            self._chat.playOn()
        elif name == "pause":
            self._flow.hold()
            self._go(*self._scenes, "paused")
        elif name == "settings":
            self._go(*self._scenes, name)
        elif name == "back":
            self._go(*self._scenes[:-1])
        elif name in SETTINGS:
            options = list(self._screen.options(name))
            self.set(name, options[(options.index(self._settings[name]) + 1) % len(options)])
            self._screen.court.sound("hit")

    def key(self, name: str) -> None:
        """One of "escape", "space", "enter", "steer" and "away"."""
        scene, held_for = self._scenes[-1] if self._scenes else "", self._match.held_for
        goes_on = name == "space" or (name == "enter" and not self._chat.waiting)
        between_levels = scene == "result" and not self._flow.stretch.final
        if (scene == "match" and name in ("escape", "away")) or (between_levels and name == "escape"):
            self.press("pause")
        elif scene == "match" and ((name == "space" and held_for) or (name == "steer" and held_for > GRACE_SECONDS)):
            self.press("play_on")
        elif scene in _PAUSING and name in ("escape", "space", "enter"):
            self.press("back")
        elif scene in ("start", "result") and goes_on and not self._flow.stretch.final:
            self.press("play")

    def set(self, name: str, value: str) -> None:
        if self._settings[name] != value:
            self._settings[name] = value
            self._screen.apply(self._settings)
            self._chat.noteSettings(self._settings)
            self._go(*self._scenes)

    def frame(self, dt: float, direction: int, pointer: object) -> None:
        match, chat, was_held = self._match, self._chat, bool(self._match.held_for)
        target = direction * inf if direction else pointer if isinstance(pointer, (int, float)) else None
        speed = physics.SPEEDS[self._settings["speed"]]
        match.update(dt, asking=chat.waiting, speed=speed, target=target, autopilot=False, may_serve=chat.settled)
        if self._flow.stretch.moment == "menu":
            return self._go("result")
        if bool(match.held_for) != was_held:
            self.refresh()
        self._draw()

    def refresh(self) -> None:
        """Show the scene as it now is."""
        if not self._scenes:
            return None
        view, scene = self._chat.view, self._scenes[-1]
        fixed = view.speed if view else None
        if isinstance(fixed, str) and fixed != self._settings["speed"]:
            return self.set("speed", fixed)
        words, buttons = self._card(scene, speed_fixed=isinstance(fixed, str))
        tiles = self._tiles() if scene == "result" and self._flow.stretch.final else []
        asking = bool(self._chat.waiting) and scene not in _PAUSING
        self._screen.show(scene, asking, list(words), tiles, buttons)

    def _say(self, name: str, **values: object) -> str:
        text: str = self._screen.word(name)
        for gap, value in values.items():
            text = text.replace("{" + gap + "}", str(value))
        return text

    def _card(self, scene: str, *, speed_fixed: bool) -> tuple[tuple[str, str, str], list[dict[str, object]]]:
        flow, say, chat = self._flow, self._say, self._chat
        settings = _button("settings", say("settings"))
        if scene == "match":
            play_on = [_button("play_on", say("play_on"), key=say("key_space"))] * bool(self._match.held_for)
            return cards.paused(flow, say), [_button("pause", say("pause"), key=say("key_esc")), *play_on]
        if scene == "start":
            body = say("consent_first" if chat.needsConsent else "how_to_play_page")
            play = _button("play", say("play"), primary=True, enabled=not chat.needsConsent)
            return (say("participant", id=chat.participant), "Tactful Pong", body), [play, settings]
        if scene == "paused":
            return cards.paused(flow, say), [_button("back", say("resume"), primary=True), settings]
        if scene == "settings":
            each = [
                _button(name, say(name, value=say(f"value_{value}")), enabled=not (speed_fixed and name == "speed"))
                for name, value in self._settings.items()
            ]
            words = say("settings_kicker"), say("settings"), say("settings_hint")
            return words, [_button("back", say("back"), primary=True), *each]
        if flow.stretch.final:
            return cards.finale(flow, say), [settings]
        return cards.result(flow, say), [_button("play", say("next_level"), primary=True), settings]

    def _tiles(self) -> list[list[object]]:
        longest = self._flow.longest_rally
        tiles: list[list[object]] = [list(tile) for tile in cards.level_scores(self._flow, self._say)]
        return tiles + [[self._say("longest_rally"), str(longest), False]] * bool(longest)

    def _go(self, *scenes: str) -> None:
        self._scenes = list(scenes)
        if scenes:
            self._chat.setPaused(scenes[-1] in _PAUSING)
            self._set_court()
            self.refresh()

    def _set_court(self) -> None:
        level = self._flow.level
        shape = {
            "width": physics.WIDTH,
            "height": physics.HEIGHT,
            "ball": physics.BALL_RADIUS,
            "paddle": physics.TACTFUL.levels[level - 1].paddle,
            "paddleWidth": physics.PADDLE_WIDTH,
            "paddleX": physics.PADDLE_MARGIN + physics.PADDLE_WIDTH / 2,
            "points": physics.POINTS_TO_WIN,
            "trail": TRAIL_STEPS,
        }
        title = f"{self._say('level', number=level)} · {self._say(f'level_{level}')}"
        names = [title, self._say("you"), self._say("computer")]
        self._screen.court.setLevel(level, shape, names, self._settings["high_contrast"] == "on")

    def _new_match(self) -> Match:
        chat, court = self._chat, self._screen.court
        return Match(self._flow, self._rng, self._go_on, lambda name: court.sound(name), lambda: chat.playerInput())

    def _go_on(self) -> None:
        if stretch := self._flow.go_on():
            self._tell()
            if stretch.won is not None:
                self._chat.levelEnded(stretch.won)
            elif self._scenes == ["match"]:
                self.refresh()

    def _tell(self) -> None:
        stretch = self._flow.stretch
        place = {name: getattr(stretch, name) for name in ("progress", "level", "score", "opponent_score", "final")}
        self._chat.tell(stretch.moment, {name: value for name, value in place.items() if value is not None})

    def _draw(self) -> None:
        match, game, effects = self._match, self._match.pong, self._match.effects
        lively = self._settings["reduced_motion"] == "off"
        ready = self._say("get_ready") if match.getting_ready else ""
        self._screen.court.draw(
            {
                "at": match.positions(),
                "ball": match.shows_ball,
                "scores": [game.score, game.opponent_score],
                "banner": str(match.countdown) if match.countdown else ready,
                "toRight": game.vx > 0,
                "trail": [part for place in effects.trail for part in place] if lively else [],
                "sparks": [part for s in effects.sparks for part in (s.x, s.y, s.life, int(not s.by_player))] * lively,
                "flash": [effects.flash[side] * lively for side in (True, False)],
                "cheer": [effects.cheer[side] * lively for side in (True, False)],
            }
        )


def _button(name: str, label: str, *, key: str = "", primary: bool = False, enabled: bool = True) -> dict[str, object]:
    return {"id": name, "label": label, "key": key, "primary": primary, "enabled": enabled}


def start() -> None:
    given = window.pongPage
    page = Page(given.chat, given.screen)
    given.started({name: getattr(page, name) for name in ("begin", "press", "key", "set", "frame", "refresh")})
