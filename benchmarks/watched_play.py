"""`tactful play` in real time, with a stopwatch where it waits for the next frame."""

import json
import os
import sys
import time

import pygame

from tactful_game.cli import main

IDLE_FRAMES = 300
mode, *options = sys.argv[1:]
work: list[tuple[float, float]] = []  # each frame's seconds by the clock, and of this thread's CPU time
RealClock = pygame.time.Clock


def finish(result: object) -> None:
    print(json.dumps(result), flush=True)
    os._exit(0)


class Stopwatch:
    def __init__(self) -> None:
        self._clock = RealClock()
        self._began = time.perf_counter()
        self._cpu_at_start = time.process_time()
        self._start_frame()

    def tick(self, rate: int) -> None:
        now = time.perf_counter()
        work.append((now - self._woke, time.thread_time() - self._cpu_at_waking))
        if mode == "first":
            finish(time.time() - float(os.environ["BEGAN"]))
        if mode == "idle" and len(work) == IDLE_FRAMES:
            finish((time.process_time() - self._cpu_at_start) / (now - self._began))
        self._clock.tick(rate)
        self._start_frame()

    def _start_frame(self) -> None:
        self._woke = time.perf_counter()
        self._cpu_at_waking = time.thread_time()


if "x" in mode:  # a size, such as 1280x720
    size = tuple(map(int, mode.split("x")))
    set_mode = pygame.display.set_mode
    pygame.display.set_mode = lambda _, flags: set_mode(size, flags)
pygame.time.Clock = Stopwatch
main(["play", *options], standalone_mode=False)
finish(work[1:])  # the first frame has a target of its own
