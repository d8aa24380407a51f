"""A game for `freezes`, whose player consents and answers in German. Each line for the chatbot is marked."""

import sys  # chatbot

import pygame

from tactful_game.overlay import Chatbot  # chatbot

pygame.init()
screen, clock = pygame.display.set_mode((1024, 640)), pygame.Clock()
chatbot = Chatbot("example/short.toml", data=sys.argv[1], shares_controls=False)  # chatbot
assert Chatbot("example/arabic.toml", data="unused").interview.study.translator().right_to_left  # chatbot
buttons: dict[str, pygame.Rect] = {}
for frame in range(120):
    clock.tick(60)
    for label, place in buttons.items():
        if frame % 10 == 9 and label.startswith(("Ja", "−3")):
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                pygame.event.post(pygame.Event(kind, pos=place.center, button=1))
    for event in pygame.event.get():  # chatbot
        chatbot.handle(event)  # chatbot
    chatbot.update(0.25)  # chatbot
    chatbot.draw(screen)  # chatbot
    buttons = chatbot.buttons  # chatbot
    pygame.display.flip()
chatbot.close()  # chatbot
