"""The commands that read and write the store."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

import tomli_w

from benchmarks.measure import Row, Run, tactful
from benchmarks.window import first_frame
from tactful_survey.storage import store


def grow(folder: Path, to: int) -> None:
    """Copies of the simulated playthroughs under new IDs, which is quicker than simulating more."""
    originals = [json.loads(path.read_text()) for path in Path("1000").iterdir()]
    folder.mkdir(exist_ok=True)
    for number in range(len(list(folder.iterdir())), to):
        content = originals[number % len(originals)]
        content["playthrough"]["1"] |= {"id": (name := str(uuid4())), "participant": f"P{number}", "simulated": False}
        store.path_of(folder, f"P{number}", name).write_text(json.dumps(content))


def cold_export(folder: Path) -> Run:
    """From the disk itself. Otherwise a small store is read from the system's cache, and a large one may not be."""
    if hasattr(os, "posix_fadvise"):
        os.sync()
        for path in folder.iterdir():
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return tactful("export", "--data", folder, "--out", "o.csv")


def rows() -> Iterator[Row]:
    yield tactful("simulate", "--playthroughs", 1000, "--data", "1000").row("`simulate`, 1,000 playthroughs")
    folder, cold = Path("store"), {}
    for size in (30, 10_000, 100_000):
        grow(folder, size)
        run = tactful("export", "--data", folder, "--out", "o.csv")
        yield run.row(f"`export` to CSV, {size:,} playthroughs", 5 if size == 10_000 else None)
        if size == 10_000:
            yield Row("The same, memory", run.megabytes, "MB", most=500)
            yield tactful("export", "--data", folder, "--out", "o.csv", "--layout", "long").row("The same, long", 5)
            for kind in ("xlsx", "sav", "json"):
                yield tactful("export", "--data", folder, "--out", f"o.{kind}").row(f"The same, wide, to {kind}")
        if size >= 10_000:
            cold[size] = cold_export(folder)
            yield cold[size].row(f"`export` to CSV from a cold disk, {size:,}")
        if size == 100_000:
            yield Row("100,000 against 10,000, both cold", cold[size].seconds / cold[10_000].seconds, "×", most=11)
        for words in (("report", "--out", "o.html"), ("calibrate", "--out", "o.toml"), ("rules", "audit")):
            yield tactful(*words, "--data", folder).row(f"`{' '.join(words[:2]).removesuffix(' --out')}`, {size:,}")
        yield tactful("erase", f"P{size - 1}", "--data", folder, "--yes").row(f"`erase`, {size:,}")
        yield Row(
            f"First frame with `--participant`, {size:,}", first_frame("--data", folder, "--participant", "N1"), "s", 1
        )
    shutil.rmtree(folder)
    yield from long_questionnaire()


def long_questionnaire() -> Iterator[Row]:
    items = [{"id": f"i{n}", "text": f"Statement {n} is true of me.", "subscale": f"s{n % 30}"} for n in range(300)]
    instrument = {"name": "Long", "scale": {"labels": list("12345")}, "subscales": {f"s{n}": "S" for n in range(30)}}
    Path("i.toml").write_text(tomli_w.dumps(instrument | {"item": items}))
    study = {
        "name": "S",
        "instrument": "i.toml",
        "consent": {"version": "1", "text": "?"},
        "condition": [{"name": "a"}],
    }
    Path("s.toml").write_text(tomli_w.dumps(study))
    yield tactful("study", "init", "new.toml").row("`study init`")
    yield tactful("study", "check", "new.toml").row("`study check`")
    yield tactful("study", "check", "s.toml").row("`study check`, 300 items")
    simulated = tactful("simulate", "--playthroughs", 100, "--study", "s.toml", "--data", "long", "--players", "paper")
    yield simulated.row("`simulate`, 100 playthroughs of 300 items")
    for command, out in (("export", "o.xlsx"), ("report", "o.html")):
        yield tactful(command, "--data", "long", "--out", out, "--include-simulated").row(f"`{command}` of those")
