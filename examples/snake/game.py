"""Snake, with three lives, no levels and a pygame-gui button of its own. Each line for the chatbot is marked.

Run it with:  python examples/snake/game.py
"""

from collections import deque
from random import Random
from typing import Literal

import pygame
import pygame_gui

from tactful_game.overlay import Chatbot  # chatbot

COLUMNS, ROWS, CELL = 32, 20, 32
LIVES = 3
STEP_SECONDS = 0.12
TURNS = {pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1), pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0)}


class Snake:
    def __init__(self) -> None:
        self.moment: Literal["start", "rally", "menu"] = "start"
        self.lives, self.score = LIVES, 0
        self._rng = Random()
        self._reset()

    def play(self) -> None:
        if self.moment != "rally" and self.lives:
            self.moment = "rally"
            self._reset()

    def turn(self, way: tuple[int, int]) -> None:
        if self._ahead(way) != self.body[1]:
            self._way = way

    def update(self, dt: float) -> None:
        self._wait -= dt
        if self.moment != "rally" or self._wait > 0:
            return
        self._wait, head = STEP_SECONDS, self._ahead(self._way)
        if head in self.body or head[0] not in range(COLUMNS) or head[1] not in range(ROWS):
            self.moment, self.lives = "menu", self.lives - 1
            return
        self.body.appendleft(head)
        if head == self.apple:
            self.score += 1
            self.apple = self._rng.randrange(COLUMNS), self._rng.randrange(ROWS)
        else:
            self.body.pop()

    def _ahead(self, way: tuple[int, int]) -> tuple[int, int]:
        return self.body[0][0] + way[0], self.body[0][1] + way[1]

    def _reset(self) -> None:
        self.body = deque([(6, 8), (5, 8), (4, 8)])
        self.apple, self._way, self._wait = (20, 8), (1, 0), 1.0


def draw(screen: pygame.Surface, font: pygame.font.Font, snake: Snake) -> None:
    screen.fill("#1d2b1f")
    for (x, y), colour in [(snake.apple, "#ff6b5e"), *((part, "#a6e86b") for part in snake.body)]:
        pygame.draw.rect(screen, colour, (x * CELL + 1, y * CELL + 1, CELL - 2, CELL - 2), border_radius=8)
    words = f"Apples: {snake.score}    " + (f"Lives: {snake.lives}" if snake.lives else "Game over")
    screen.blit(font.render(words, True, "white"), (16, 12))


def main() -> None:
    pygame.init()
    screen = pygame.display.set_mode((COLUMNS * CELL, ROWS * CELL))
    font, clock, snake = pygame.font.Font(None, 34), pygame.Clock(), Snake()
    chatbot = Chatbot()  # chatbot
    gui = pygame_gui.UIManager(screen.get_size())
    button = pygame_gui.elements.UIButton(pygame.Rect(412, 150, 200, 56), "Play (Space)")
    while not pygame.event.peek(pygame.QUIT):
        dt = clock.tick(60) / 1000
        for event in pygame.event.get(exclude=pygame.QUIT):
            if chatbot.handle(event):  # chatbot
                continue  # chatbot
            gui.process_events(event)
            key = event.key if event.type == pygame.KEYDOWN else None
            if key == pygame.K_SPACE or event.type == pygame_gui.UI_BUTTON_PRESSED:
                snake.play()
            elif key in TURNS and snake.moment == "rally":
                snake.turn(TURNS[key])
                chatbot.player_input()  # chatbot
        snake.update(dt)
        button.visible = snake.moment != "rally" and snake.lives > 0
        gui.update(dt)
        chatbot.tell(snake.moment, score=snake.score, final=not snake.lives)  # chatbot
        chatbot.update(dt)  # chatbot
        draw(screen, font, snake)
        gui.draw_ui(screen)
        chatbot.draw(screen)  # chatbot
        pygame.display.flip()
    chatbot.close()  # chatbot


if __name__ == "__main__":
    main()
