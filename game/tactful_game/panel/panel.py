"""The chat panel's layout: the face on the left, bubbles in the middle, choices on the right and below."""

from functools import cache

import pygame

from tactful_agent.conversation.dialogue import Message
from tactful_agent.conversation.words import NAME, Line, verbatim
from tactful_agent.interview import Interview
from tactful_game.panel import bubbles
from tactful_game.panel.buttons import buttons_for
from tactful_game.panel.face import Mood, face
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.look import Look
from tactful_game.panel.widgets.shapes import split

Placed = list[tuple[ButtonSpec, pygame.Rect]]


class Panel:
    """One panel for one look. It paints to its own image, which is all that a quiet frame has to copy."""

    def __init__(self, look: Look, interview: Interview, controls: Controls) -> None:
        self.look = look
        self.page = 0  # of the consent text
        self._interview, self._dialogue = interview, interview.dialogue
        self._controls = controls
        self._face = cache(lambda size, mood: face(size, mood, look.colours))
        self._gap = look.px(2)
        width = look.size[0]
        scale = interview.study.instrument.scale
        each = (width - look.px(24)) // (len(scale.labels) + 2) - look.px(16)
        blocks = [look.block(label, 15, (each, look.room(200))) for label in scale.labels]
        self._crowded = any(block.points < min(look.points(15), 13) for block in blocks)
        extra_lines = max(0, max(len(block.lines) for block in blocks) - 2 - self._crowded)
        self._row_height = look.room(70) + extra_lines * blocks[0].line_height
        self._extra_height = look.room(36) * self._crowded  # Skip and N/A then get a row of their own
        height = min(look.room(176) + self._row_height + self._extra_height, look.size[1])
        self.rect = pygame.Rect(0, look.size[1] - height, width, height)
        self.image = pygame.Surface(self.rect.size)
        self._inner = self.image.get_rect().inflate(-look.px(24), -look.px(18))
        self._portrait = pygame.Rect(self._inner.topleft, (look.room(112), look.room(150)))
        area = self._bubble_area(replies=True, talking=False)
        self._pages = bubbles.pages(look, area, interview.study.file.consent.text, str(Line("hello")))
        controls.restyle(look, self.rect)
        for mood in ("happy", "asking", "asleep"):
            self._face(look.room(84), mood)

    def arrange(self, *, quiet: bool) -> None:
        dialogue, look = self._dialogue, self.look
        replies, extras = ([], []) if quiet else (self._replies(), self._extras())
        if dialogue.phase == "talking" and replies:
            placed = self._place_answers(replies)
        else:
            area = self._bubble_area(replies=True, talking=False)
            width, height = min(area.w, look.room(270 * len(replies))), look.room(52)
            row = pygame.Rect(area.x, self._inner.bottom - height, width, height)
            placed = list(zip(replies, split(row, [1] * len(replies), look.px(6)), strict=True))
        for choices, row in zip(extras, split(self._side(), [1] * len(extras), self._gap, down=True), strict=True):
            placed += zip(choices, split(row, [1.2, 1][: len(choices)], self._gap), strict=True)
        self._controls.arrange(placed)

    def paint(self, *, quiet: bool, resting: bool, note: str) -> None:
        dialogue, look, image = self._dialogue, self.look, self.image
        image.fill(look.colours.panel)
        image.fill(look.colours.edge, (0, 0, image.get_width(), look.px(1)))
        current = None if quiet else self.current()
        self._paint_portrait("asleep" if quiet else "asking" if current else "happy")
        messages = [*dialogue.history, *([current] if current else [])]
        area = self._bubble_area(replies=current is not None, talking=dialogue.phase == "talking")
        bubbles.draw_bubbles(image, look, area, messages, dim=quiet)
        self._controls.paint(image, resting=resting)
        if note and self._controls.buttons:
            words = look.block(note, 17, self._inner.size, bold=True)
            box = pygame.Rect(0, 0, words.width + look.px(32), words.height + look.px(12))
            box.midbottom = self._inner.centerx, self._inner.bottom - look.px(10)
            image.blit(look.box(box.size, box.h // 2, look.colours.card, look.colours.warm, look.px(1.5)), box)
            words.draw(image, box, look.colours.warm)

    def badge(self) -> pygame.Surface:
        """All that shows of a quiet panel over somebody else's game."""
        look, size = self.look, self.look.px(36)
        trouble = "Answers not erased" if self._dialogue.phase == "over" else "Answers cannot be saved"
        note = look.block(trouble, 13, (look.room(300), size)) if self._interview.failure else None
        pad = look.px(8)
        width = size + 2 * pad + (note.width + pad if note else 0)
        image = look.box((width, size + 2 * pad), look.px(12), look.colours.panel).copy()
        image.blit(self._face(size, "asleep"), (pad, pad))
        if note:
            note.draw(image, pygame.Rect(size + 2 * pad, pad, note.width, size), look.colours.warm)
        return image

    def current(self) -> Message | None:
        """What awaits the player's reply, with the consent text cut to its page."""
        current, count = self._dialogue.current, len(self._pages)
        if self._dialogue.phase != "consent" or count == 1:
            return current
        return Message(verbatim(self._pages[self.page]), lead=verbatim(f"{Line('hello')} ({self.page + 1} of {count})"))

    def _replies(self) -> list[ButtonSpec]:
        """Yes comes only on the consent text's last page."""
        replies = buttons_for(self._dialogue.replies())
        if self._dialogue.phase == "consent":
            replies[0] = replies[0] if self.page == len(self._pages) - 1 else ButtonSpec("next_page", "Read on", "r")
            replies[:0] = [ButtonSpec("last_page", "Back", "b")] * bool(self.page)
        return replies

    def _extras(self) -> list[list[ButtonSpec]]:
        """In rows of two, each in its fixed place."""
        extras = buttons_for(self._dialogue.extras(), primary="more" * self._interview.state.place.final)
        return [extras[first : first + 2] for first in range(0, len(extras), 2)]

    def _place_answers(self, answers: list[ButtonSpec]) -> Placed:
        inner, gap = self._inner, self._gap
        row = pygame.Rect(inner.x, inner.bottom - self._row_height - self._extra_height, inner.w, self._row_height)
        if self._crowded:
            below = pygame.Rect(row.x, row.bottom, row.w, self._extra_height)
            rects = split(row, [1] * (len(answers) - 2), gap) + split(below, [1, 1], gap)
        else:
            *rects, _, skip, later = split(row, [1] * (len(answers) - 2) + [0.1, 0.75, 1.15], gap)
            rects += [skip, later]
        return list(zip(answers, rects, strict=True))

    def _side(self) -> pygame.Rect:
        width = min(self.look.room(290), int(self._inner.w * 0.36))
        return pygame.Rect(self._inner.right - width, self._inner.y, width, self.look.room(132))

    def _bubble_area(self, *, replies: bool, talking: bool) -> pygame.Rect:
        look, inner = self.look, self._inner
        left = self._portrait.right + look.px(10)
        right = self._side().left - look.px(12) if talking else min(inner.right, left + look.room(900))
        below = self._row_height + self._extra_height if talking else look.room(52)
        return pygame.Rect(left, inner.y, right - left, inner.h - (below + look.px(6)) * replies)

    def _paint_portrait(self, mood: Mood) -> None:
        look, state, colours = self.look, self._interview.state, self.look.colours
        head, name, count, bar = split(self._portrait, [88, 24, 20, 14], 0, down=True)
        picture = self._face(look.room(84), mood)
        self.image.blit(picture, picture.get_rect(center=head.center))
        dim = mood == "asleep"
        look.write(self.image, NAME, 17, name, colours.quiet_text if dim else colours.text, bold=True)
        if state.consented:
            size = len(state.queue.entries)
            done = size - state.queue.left
            look.write(self.image, f"{done} of {size} done", 13, count, colours.quiet_text if dim else colours.muted)
            track = pygame.Rect(0, 0, int(bar.w * 0.8), look.px(6)).move_to(center=bar.center)
            self.image.blit(look.box(track.size, track.h, colours.bubble), track)
            if done:
                filled = max(track.h, track.w * done // size), track.h
                self.image.blit(look.box(filled, track.h, colours.quiet_text if dim else colours.accent), track)
