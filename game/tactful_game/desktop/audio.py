"""Sound. With no audio device, the game plays silently."""

import tomllib

import numpy as np
import pygame
from numpy.typing import NDArray

from tactful_assets import SOUNDS

RATE = 44_100


class Audio:
    def __init__(self) -> None:
        self.volume = 1.0
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        try:
            pygame.mixer.init(RATE, size=-16, channels=1, buffer=512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return
        for name, notes in tomllib.loads(SOUNDS.read_text(encoding="utf-8")).items():
            samples = np.concatenate([_pluck(hertz, seconds) for hertz, seconds in notes])
            self._sounds[name] = pygame.mixer.Sound(buffer=samples.tobytes())

    def play(self, name: str) -> None:
        if self._sounds and self.volume:
            self._sounds[name].set_volume(self.volume)
            self._sounds[name].play()


def _pluck(hertz: float, seconds: float) -> NDArray[np.int16]:
    """The samples of one note, which starts at once and dies away."""
    t = np.arange(int(RATE * seconds)) / RATE
    wave = np.sin(2 * np.pi * hertz * t) + 0.3 * np.sin(4 * np.pi * hertz * t)
    envelope = np.minimum(t / 0.004, 1) * (1 - t / seconds) ** 2
    return np.asarray(wave * envelope * 16_000, dtype=np.int16)
