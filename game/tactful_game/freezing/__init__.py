"""Freezing with PyInstaller: its hooks, and the command that freezes Pong with a study. See docs/freezing.md."""

from pathlib import Path


def hook_folders() -> list[str]:
    """PyInstaller calls this, through the entry point `pyinstaller40`."""
    return [str(Path(__file__).parent / "hooks")]
