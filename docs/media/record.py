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
from tactful_game.desktop.scenes.match import Match

HERE = Path(__file__).parent
SEED = "2"
SIZE, FRAME_SECONDS, BEFORE, AFTER = (800, 450), 0.05, 130, 190


class Filmed(App):
    """Keeps the end of level 2 and the questions after it, and a still of a question between points."""

    def frame(self, events, dt):
        drew = super().frame(events, dt)
        interview, level = self.context.chatbot.interview, self.context.flow.level
        if level == 2 and interview.now >= clock[0] and len(after) < AFTER:
            clock[0] = max(clock[0] + FRAME_SECONDS, interview.now)
            small = self.picture().resize(SIZE, Image.Resampling.BILINEAR)
            if isinstance(self.scene, Match):
                before[:] = [*before[-BEFORE:], small]
            else:
                after.append(small)
        if level == 3 and interview.prompt and interview.prompt.moment == "pause":
            still.append(self.picture())
            if len(still) == 30:
                self.running = False
        return drew

    def picture(self):
        surface = self.context.surface
        return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


clock, before, after, still = [0.0], [], [], []
window.App, window.DESIGN_SIZE = Filmed, (1280, 720)
pygame.display.get_desktop_sizes = lambda: [(1920, 1080)]
with TemporaryDirectory() as scratch:
    os.environ["XDG_DATA_HOME"] = scratch
    main(["play", "--demo", "--seed", SEED, "--data", scratch], standalone_mode=False)

still[-1].save(HERE / "screenshot.png", optimize=True)
frames = before + after
sample = Image.new("RGB", (SIZE[0], 3 * SIZE[1]))
for place, frame in enumerate((before[0], before[len(before) // 2], after[-1])):
    sample.paste(frame, (0, place * SIZE[1]))
palette = sample.quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
first.save(HERE / "demo.gif", save_all=True, append_images=rest, duration=round(1000 * FRAME_SECONDS), loop=0)
