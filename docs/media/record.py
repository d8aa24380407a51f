"""Remakes the README's pictures from `tactful play --demo`. It takes as long as the demo does, about three minutes.

python docs/media/record.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame
from PIL import Image

from tactful_game.cli import main
from tactful_game.desktop import window
from tactful_game.desktop.app import App

HERE = Path(__file__).parent
SEED = "2"
SIZE = 800, 450
FRAME_SECONDS = 0.05
MATCH_FRAMES = 131
MENU_FRAMES = 190
STILL_FRAMES = 30  # by then the question has slid up

match_frames = []  # the end of level 2
menu_frames = []  # the questions after it
stills = []  # a question between two points of level 3


class FilmedApp(App):
    next_frame_at = 0.0

    def frame(self, events, dt):
        drew = super().frame(events, dt)
        interview = self.context.chatbot.interview
        level = self.context.flow.level
        if level == 2 and interview.now >= self.next_frame_at and len(menu_frames) < MENU_FRAMES:
            self.next_frame_at = max(self.next_frame_at + FRAME_SECONDS, interview.now)
            small = self.picture().resize(SIZE, Image.Resampling.BILINEAR)
            if self.screens.name == "match":
                match_frames.append(small)
                del match_frames[:-MATCH_FRAMES]
            else:
                menu_frames.append(small)
        if level == 3 and interview.prompt and interview.prompt.moment == "pause":
            stills.append(self.picture())
            if len(stills) == STILL_FRAMES:
                self.running = False
        return drew

    def picture(self):
        surface = self.context.surface
        return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


# Play the demo.
window.App = FilmedApp
window.DESIGN_SIZE = 1280, 720
pygame.display.get_desktop_sizes = lambda: [(1920, 1080)]
with TemporaryDirectory() as scratch:
    os.environ["XDG_DATA_HOME"] = scratch
    main(["play", "--demo", "--seed", SEED, "--data", scratch], standalone_mode=False)
stills[-1].save(HERE / "screenshot.png", optimize=True)

# Choose the film's colours from three of its frames.
width, height = SIZE
sample = Image.new("RGB", (width, 3 * height))
for place, frame in enumerate((match_frames[0], match_frames[len(match_frames) // 2], menu_frames[-1])):
    sample.paste(frame, (0, place * height))
palette = sample.quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)

first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in match_frames + menu_frames)
first.save(HERE / "demo.gif", save_all=True, append_images=rest, duration=round(1000 * FRAME_SECONDS), loop=0)
