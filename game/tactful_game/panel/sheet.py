"""The chatbot's sheet. It comes in from an edge of the window, or fills it for a form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import pygame

from tactful_agent.conversation.chat.keys import keys_beside
from tactful_agent.conversation.chat.messages import Choice, Message
from tactful_agent.conversation.chat.words import Line, verbatim
from tactful_agent.conversation.state import State
from tactful_agent.interview import Interview
from tactful_game.panel.answers.area import AnswerArea
from tactful_game.panel.answers.by_type import area_for
from tactful_game.panel.answers.choosing import numbered
from tactful_game.panel.face import Mood, face
from tactful_game.panel.layout import Layout
from tactful_game.panel.theme import Theme
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.look import Look

COLUMN_WIDTH = 1060
USUAL_HEIGHT = 280
SPARED_HEIGHT = 76  # at the top of the window, for the game's way on
_BEHIND_OPTIONS = ("why", "undo", "more", "stop", "withdraw", "reconsider", "new_player")

Form = Literal["sheet", "badge", "button", "none"]  # a button is a badge that opens the sheet


@dataclass
class Browsing:
    """What the player has done in the sheet that is no reply yet. It outlives a change of the window's size."""

    page: int = 0
    options_open: bool = False
    areas: dict[float, AnswerArea] = field(default_factory=dict)  # by the prompt's time

    def drop_drafts(self, state: State) -> None:
        """Keep only those of the open question, of the reply that can be undone, and of a question behind an undo."""
        live = {one.asked_at for one in (state.showing, state.undoable, state.set_aside) if one}
        for t in self.areas.keys() - live:
            self.areas.pop(t).close()


class Sheet:
    """One sheet for one look. It paints to its own image, which is all that a quiet frame has to copy."""

    def __init__(
        self,
        look: Look,
        interview: Interview,
        controls: Controls,
        browsing: Browsing,
        theme: Theme,
        keys: Mapping[str, str],
    ) -> None:
        self.look = look
        self.image = pygame.Surface(look.size)
        self._window, self._theme, self._keys = self.image.get_rect(), theme, keys
        self.usual_rect = self._at_the_edge(look.room(USUAL_HEIGHT))
        self.rect = self.usual_rect.copy()
        self._interview, self._dialogue = interview, interview.dialogue
        self._controls, self._browsing = controls, browsing
        self._face, self._badge = cache(self._draw_face), cache(self._draw_badge)
        self._portrait = self._remark = pygame.Rect()
        self._form: Form = "none"
        controls.restyle(look, self._window)

    @property
    def area(self) -> AnswerArea | None:
        """The open item's widget."""
        item, prompt, areas = self._dialogue.item, self._interview.prompt, self._browsing.areas
        if not (item and prompt):
            return None
        if prompt.t not in areas:
            areas[prompt.t] = area_for(item.answer_type)
        return areas[prompt.t]

    def arrange(self, form: Form, *, docked: bool) -> None:
        """It is laid out twice, since only then is its height known."""
        look, window, pad, quiet = self.look, self._window, self.look.px(10), form != "sheet"
        self._form = form
        height = min(self._lay_out(0, 1.0, quiet=quiet).bottom + 2 * pad, window.h)
        spacing = 3.0 if self._dialogue.fills_window and height + look.px(200) < window.h else 1.0
        self.rect = self._at_the_edge(height)
        top = self.rect.top + pad
        if self._dialogue.fills_window:
            self.rect, top = window.copy(), max(pad, min(look.px(120), (window.h - height) // 4))
        elif docked:
            self.rect.union_ip(self.usual_rect)
        self._layout = self._lay_out(top, spacing, quiet=quiet)
        self._layout.mirror()
        self._portrait, self._remark = map(self._layout.mirrored, (self._portrait, self._remark))
        if form == "button":
            spot, (options,) = self.badge()[1], self._specs([Choice("options", Line("options"))])
            self._controls.arrange([(options, spot)], claimed=spot)
        else:
            self._controls.arrange([] if quiet else self._layout.buttons, claimed=self.rect)
        self._controls.hidden = [] if quiet else self._specs(self._dialogue.extras())

    def paint(self, words: str, *, resting: bool, editing: bool, note: str, dots: int) -> None:
        look, image, colours, quiet = self.look, self.image, self.look.colours, self._form != "sheet"
        image.fill(colours.panel, self.rect)
        edge = self.rect.move_to(height=look.px(8 if self._dialogue.form_progress else 2))
        lower = self._theme.at_top and not self._dialogue.fills_window
        image.fill(colours.edge, edge.move_to(bottom=self.rect.bottom) if lower else edge)
        if progress := self._dialogue.form_progress:
            done = pygame.Rect(0, 0, self.rect.w * progress[0] // progress[1], look.px(8))
            image.fill(colours.accent, look.mirrored(done, self.rect))
        image.blit(self._face("asleep" if quiet else "asking" if self._dialogue.current else "happy"), self._portrait)
        for block, spot, ink, centred in self._layout.texts:
            block.draw(image, spot, ink, centred=centred)
        if area := self.area:
            area.paint(image, self._controls, active=editing and not resting)
            if area.takes_text and area.editor and not (editing or area.draft or self._controls.focused):
                look.write(image, look.say("tab_to_type"), 17, area.editor.inflate(-look.px(24), 0), colours.quiet_text)
        self._controls.paint(image, resting=resting)
        if not quiet:
            self._paint_remark(words, note, dots)

    def badge(self) -> tuple[pygame.Surface, pygame.Rect]:
        """All that shows while it is quiet, and where."""
        trouble = "badge_not_erased" if self._dialogue.phase == "over" else "badge_not_saved"
        image = self._badge(trouble * bool(self._interview.failure), focused=self._controls.focused is not None)
        corner, margin = self._theme.place.replace("_", ""), -2 * self.look.px(8)
        return image, image.get_rect(**{corner: getattr(self._window.inflate(margin, margin), corner)})

    def _at_the_edge(self, height: int) -> pygame.Rect:
        rect = self._window.move_to(height=min(height, self._window.h))
        return rect if self._theme.at_top else rect.move_to(bottom=self._window.bottom)

    def _draw_face(self, mood: Mood) -> pygame.Surface:
        return face(self.look.room(46), mood, self.look.colours, self._theme.face)

    def _draw_badge(self, trouble: str, *, focused: bool) -> pygame.Surface:
        look, picture, pad = self.look, self._face("asleep"), self.look.px(6)
        note = look.block(look.say(trouble), 13, (look.room(300), picture.height)) if trouble else None
        size = picture.width + 2 * pad + (note.width + pad if note else 0), picture.height + 2 * pad
        edge = look.colours.focus if focused else look.colours.panel
        image = look.box(size, look.px(14), look.colours.panel, edge, look.px(3)).copy()
        image.blit(picture, (pad, pad))
        if note:
            note.draw(image, pygame.Rect(picture.width + 2 * pad, pad, note.width, picture.height), look.colours.warm)
        return image

    def _paint_remark(self, words: str, note: str, dots: int) -> None:
        """Why a press did not count, or else Pip's words, and three dots while it is about to ask."""
        look, room, step = self.look, self._remark, self.look.px(12)
        block = look.block(
            note or words, 17 if note else 16, (max(1, room.w - 4 * step * bool(dots)), room.h), bold=bool(note)
        )
        block.draw(self.image, room, look.colours.warm if note else look.colours.muted, centred=False)
        for dot in range(1, 4) if dots else ():
            spot = pygame.Rect(room.x + block.width + dot * step, room.centery - look.px(4) * (dot == dots), 0, 0)
            pygame.draw.aacircle(self.image, look.colours.accent, look.mirrored(spot, room).topleft, look.px(3.5))

    def _lay_out(self, top: int, spacing: float, *, quiet: bool) -> Layout:
        look, dialogue = self.look, self._dialogue
        column = self._window.move_to(width=min(look.room(COLUMN_WIDTH), self._window.w - look.px(24)))
        layout = Layout(look, column.move_to(centerx=self._window.centerx), top, spacing)
        self._place_header(layout)
        if (current := dialogue.current) and not quiet:
            spared = 0 if dialogue.fills_window or self._window.h < 500 else look.room(SPARED_HEIGHT)
            room = self._window.h - spared - look.px(20) - (layout.bottom - top) - look.room(52)
            replies = dialogue.replies()
            if area := self.area:
                self._place_item(layout, current, area, [one for one in replies if one.value is not None], room)
                footer = self._specs(one for one in replies if one.value is None)
            elif dialogue.phase == "language":
                layout.grid(numbered(self._specs(replies)), min(len(replies), 4), look.room(56))
                return layout
            else:
                footer = self._place_pages(layout, current, self._specs(replies), room)
            layout.button_row(footer, layout.take(look.room(48), 0))
            layout.buttons.sort(
                key=lambda placed: placed[0].id in (*_BEHIND_OPTIONS, "options", "change_language")
            )  # answers get Tab first
        return layout

    def _place_header(self, layout: Layout) -> None:
        """Pip's face, what it last said, and the choices that are not about the open item."""
        look, dialogue, extras = self.look, self._dialogue, self._specs(self._dialogue.extras())
        shown = [one for one in extras if one.id in self._at_hand() and one.enabled]
        behind = [one for one in extras if one.id in _BEHIND_OPTIONS and one not in shown]
        if behind or self._browsing.options_open:
            shown += self._specs([Choice("options", Line("options"))])
        row = layout.take(look.room(48))
        self._portrait = self._face("happy").get_rect(midleft=row.midleft)
        self._remark = layout.button_row(shown, row.clip(row.move(self._portrait.w + look.px(12), 0)))
        if progress := dialogue.form_progress:
            count = look.block(
                look.say(Line("progress", {"number": min(progress[0] + 1, progress[1]), "size": progress[1]})),
                15,
                row.size,
            )
            layout.write(
                count,
                self._remark.move_to(width=count.width).move_to(right=self._remark.right - look.px(12)),
                look.colours.muted,
            )
            self._remark.w -= count.width + look.px(24)
        if self._browsing.options_open and behind:
            layout.button_rows(behind, look.room(44))

    def _at_hand(self) -> list[str]:
        """The choices that are the way on, or the way out of a mistake, do not hide behind Options."""
        names = ["change_language"]
        if self._dialogue.current is None:
            names += ["finish", "more"]
        if self._interview.state.declined:
            names.append("reconsider")
        return names

    def _place_item(self, layout: Layout, item: Message, area: AnswerArea, answers: list[Choice], room: int) -> None:
        colours, trial = self.look.colours, replace(layout, bottom=0, buttons=[], texts=[])
        area.place(trial, answers, most := room * 2 // 3)
        end = layout.bottom + room - trial.bottom - self.look.px(22)
        layout.paragraph(self.look.say(item.lead or verbatim("")), 17, colours.accent, (end - layout.bottom) // 2)
        layout.paragraph(self.look.say(item.line), 26, colours.text, end - layout.bottom, bold=True)
        layout.take(0, 4)
        area.place(layout, answers, most)
        layout.take(0, 4)

    def _place_pages(self, layout: Layout, text: Message, replies: list[ButtonSpec], room: int) -> list[ButtonSpec]:
        """A long text comes in pages, and its first reply only on the last of them. Gives the buttons for this page."""
        look, colours, ending = self.look, self.look.colours, self._dialogue.ending
        closing = self._dialogue.shows_ending
        pages = look.pages(look.say(text.line), 19, (layout.column.w, room - look.room(130) * closing - look.room(30)))
        page = self._browsing.page = min(self._browsing.page, len(pages) - 1)
        layout.paragraph(pages[page], 19, colours.text)
        if len(pages) > 1:
            layout.paragraph(look.say(Line("progress", {"number": page + 1, "size": len(pages)})), 14, colours.muted)
        if page < len(pages) - 1:
            replies = self._specs([Choice("next_page", Line("next_page"))]) + replies[1:] * (not closing)
        elif closing:
            code = look.say(Line("code", {"code": ending.completion_code})) * bool(ending.completion_code)
            layout.paragraph(code, 26, colours.accent, look.room(70), bold=True)
            layout.paragraph(ending.exit_link[:200], 14, colours.muted, look.room(44))
        return self._specs([Choice("last_page", Line("last_page"))] * bool(page)) + replies

    def _specs(self, choices: Iterable[Choice]) -> list[ButtonSpec]:
        """A button shows only a key that works beside the open item."""
        item = self._dialogue.item
        keys = keys_beside(item.answer_type if item else None, self._keys)
        if "options" not in keys and self._dialogue.fills_window:
            keys["options"] = "esc"
        return [
            ButtonSpec(
                one.id,
                self.look.say(one.label),
                keys.get(one.id, ""),
                one.id in ("submit", "open_link"),
                one.enabled,
            )
            for one in sorted(choices, key=lambda one: one.id == "submit")
        ]
