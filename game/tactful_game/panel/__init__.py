"""The chatbot, drawn with pygame-gui."""

import pygame

from tactful_survey.errors import TactfulError

if not getattr(pygame, "IS_CE", False):
    raise TactfulError(
        "Tactful Pong needs pygame-ce, but installing or removing plain pygame has replaced its files. "
        "Run `pip uninstall -y pygame pygame-ce`, then `pip install pygame-ce`. It runs pygame's games too."
    )
