"""Running commands, and reporting a figure beside its target."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    unit: str = ""
    most: float | None = None
    least: float | None = None
    note: str = ""

    @property
    def met(self) -> bool:
        return (self.most is None or self.value <= self.most) and (self.least is None or self.value >= self.least)

    def __str__(self) -> str:
        bounds = [f"{sign} {bound:.4g}" for sign, bound in (("≥", self.least), ("≤", self.most)) if bound is not None]
        digits = 0 if self.value == int(self.value) or self.value > 50 else 2
        result = f"{self.value:.{digits}f} {self.unit}".strip() + (f", {self.note}" if self.note else "")
        return f"| {self.name} | {result} | {', '.join(bounds)}{'' if self.met else ' **missed**'} |"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # of its largest process
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    def row(self, name: str, most: float | None = None) -> Row:
        return Row(name, self.seconds, "s", most, note=f"{self.megabytes:.0f} MB")


def python(*arguments: object, code: int = 0) -> Run:
    # Through a fresh small process, because a child's peak memory starts from its parent's.
    command = [sys.executable, "-S", "-c", _WATCHER, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"BEGAN": repr(time.time())})
    if result.returncode != code:
        sys.exit(f"{arguments} failed:\n{result.stderr}")
    seconds, peak = map(float, Path("watched").read_text().split())
    return Run(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), result.stdout)


def tactful(*arguments: object, code: int = 0) -> Run:
    return python("-m", "tactful_game", *arguments, code=code)


_WATCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
with open("watched", "w") as file:
    file.write(f"{time.perf_counter() - began} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
