"""The frozen Pong's script: `tactful play`, with the study and the answers in the program's own folder."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from tactful_game.commands.playing import play
from tactful_game.commands.terminal import hush_pygame


def main() -> None:
    folder = Path(sys.executable).parent
    defaults = {"study": folder / "study" / "study.toml", "data": folder / "answers"}
    try:
        play.main(default_map=defaults, standalone_mode=False)
    except click.Abort:
        sys.exit(1)
    except click.ClickException as error:
        error.show()
        hush_pygame()

        import pygame

        with suppress(pygame.error):  # after a double click there is no terminal to read it in
            pygame.display.message_box("Tactful Pong", error.format_message(), message_type="error")
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()
