"""The chat panel's layout: the face on the left, bubbles in the middle, choices on the right and below."""

from functools import lru_cache

import pygame

from tactful_game.panel import bubbles, lines
from tactful_game.panel.dialogue import Dialogue
from tactful_game.panel.face import Mood, face
from tactful_game.panel.widgets.choices import Choice
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.look import Look
from tactful_game.panel.widgets.shapes import split

Placed = list[tuple[Choice, pygame.Rect]]


class Panel:
    """One panel for one look. It paints to its own image, which is all that a quiet frame has to copy."""

    def __init__(self, look: Look, dialogue: Dialogue, controls: Controls) -> None:
        self.look = look
        self._dialogue = dialogue
        self._controls = controls
        self._face = lru_cache(maxsize=None)(lambda size, mood: face(size, mood, look.colours))
        self._gap = look.px(2)
        width = look.size[0]
        scale = dialogue.talk.study.instrument.scale
        each = (width - look.px(24)) // (len(scale.labels) + 2) - look.px(16)
        blocks = [look.block(label, 15, (each, look.room(200))) for label in scale.labels]
        self._crowded = any(block.points < min(look.points(15), 13) for block in blocks)
        self._row_height = (
            look.room(70) + max(0, max(len(b.lines) for b in blocks) - 2 - self._crowded) * blocks[0].line_height
        )
        self._extra_height = look.room(36) * self._crowded  # Skip and N/A then get a row of their own
        height = min(look.room(176) + self._row_height + self._extra_height, look.size[1])
        self.rect = pygame.Rect(0, look.size[1] - height, width, height)
        self.image = pygame.Surface(self.rect.size)
        self._inner = self.image.get_rect().inflate(-look.px(24), -look.px(18))
        self._portrait = pygame.Rect(self._inner.topleft, (look.room(112), look.room(150)))
        dialogue.paginate(
            bubbles.pages(look, self._bubble_area(True, False), dialogue.talk.study.file.consent.text, lines.HELLO)
        )
        controls.prepare(look, self._place_answers(dialogue.answers()))
        for mood in ("happy", "asking", "asleep"):
            self._face(look.room(84), mood)

    def arrange(self, quiet: bool) -> None:
        dialogue, look = self._dialogue, self.look
        replies, extras = ([], []) if quiet else (dialogue.replies(), dialogue.extras())
        if dialogue.phase == "talking" and replies:
            placed = self._place_answers(replies)
        else:
            area = self._bubble_area(True, False)
            row = pygame.Rect(
                area.x,
                self._inner.bottom - look.room(52),
                min(area.w, look.room(270 * len(replies))),
                look.room(52),
            )
            placed = list(zip(replies, split(row, [1] * len(replies), look.px(6)), strict=True))
        for choices, row in zip(extras, split(self._side(), [1] * len(extras), self._gap, down=True), strict=True):
            placed += zip(choices, split(row, [1.2, 1][: len(choices)], self._gap), strict=True)
        self._controls.arrange(self.rect, placed)

    def paint(self, quiet: bool, *, resting: bool, refused: bool) -> None:
        dialogue, look, image = self._dialogue, self.look, self.image
        image.fill(look.colours.panel)
        image.fill(look.colours.edge, (0, 0, image.get_width(), look.px(1)))
        current = None if quiet else dialogue.current
        self._paint_portrait("asleep" if quiet else "asking" if current else "happy")
        messages = [*dialogue.history, *([current] if current else [])]
        area = self._bubble_area(current is not None, dialogue.phase == "talking")
        bubbles.draw_bubbles(image, look, area, messages, quiet)
        self._controls.paint(image, look, resting=resting)
        if refused and self._controls.buttons:
            words = look.block(lines.HANDS_OFF, 17, self._inner.size, True)
            box = pygame.Rect(0, 0, words.width + look.px(32), words.height + look.px(12))
            box.midbottom = self._inner.centerx, self._inner.bottom - look.px(10)
            image.blit(look.box(box.size, box.h // 2, look.colours.card, look.colours.warm, look.px(1.5)), box)
            words.draw(image, box, look.colours.warm)

    def badge(self) -> pygame.Surface:
        """All that shows of a quiet panel over somebody else's game."""
        look, size = self.look, self.look.px(36)
        trouble = "Answers not erased" if self._dialogue.phase == "over" else "Answers cannot be saved"
        note = look.block(trouble, 13, (look.room(300), size)) if self._dialogue.talk.failure else None
        pad = look.px(8)
        image = look.box(
            (size + 2 * pad + (note.width + pad if note else 0), size + 2 * pad),
            look.px(12),
            look.colours.panel,
        ).copy()
        image.blit(self._face(size, "asleep"), (pad, pad))
        if note:
            note.draw(image, pygame.Rect(size + 2 * pad, pad, note.width, size), look.colours.warm)
        return image

    def _place_answers(self, answers: list[Choice]) -> Placed:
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

    def _bubble_area(self, replies: bool, talking: bool) -> pygame.Rect:
        look, inner = self.look, self._inner
        left = self._portrait.right + look.px(10)
        right = self._side().left - look.px(12) if talking else min(inner.right, left + look.room(900))
        below = self._row_height + self._extra_height if talking else look.room(52)
        return pygame.Rect(left, inner.y, right - left, inner.h - (below + look.px(6)) * replies)

    def _paint_portrait(self, mood: Mood) -> None:
        look, talk, colours = self.look, self._dialogue.talk, self.look.colours
        head, name, count, bar = split(self._portrait, [88, 24, 20, 14], 0, down=True)
        picture = self._face(look.room(84), mood)
        self.image.blit(picture, picture.get_rect(center=head.center))
        dim = mood == "asleep"
        look.block(lines.NAME, 17, name.size, True).draw(self.image, name, colours.quiet_text if dim else colours.text)
        if talk.facts["consented"]:
            done = talk.pool.size - talk.pool.left
            words = look.block(f"{done} of {talk.pool.size} done", 13, count.size)
            words.draw(self.image, count, colours.quiet_text if dim else colours.muted)
            track = pygame.Rect(0, 0, int(bar.w * 0.8), look.px(6)).move_to(center=bar.center)
            self.image.blit(look.box(track.size, track.h, colours.bubble), track)
            if done:
                filled = max(track.h, track.w * done // talk.pool.size), track.h
                self.image.blit(look.box(filled, track.h, colours.quiet_text if dim else colours.accent), track)
