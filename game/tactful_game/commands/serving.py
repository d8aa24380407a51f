"""serve."""

from importlib.util import find_spec
from pathlib import Path

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import hush_pygame, say
from tactful_game.web.limits import PLAYTHROUGHS
from tactful_survey.errors import TactfulError


@click.command()
@options.study_file
@options.data_folder
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@click.option("--address", metavar="URL", help="The public address, when it runs behind a proxy such as Caddy.")
@click.option("--origin", multiple=True, metavar="URL", help="A site whose own game may use the chat. Repeat it.")
@click.option("--most-playthroughs", type=options.COUNT, default=PLAYTHROUGHS, show_default=True, help="To store.")
@click.option("--pilot", is_flag=True, help="Mark every playthrough as a pilot run, which exports leave out.")
def serve(
    study: Path | None,
    data: Path | None,
    host: str,
    port: int,
    address: str | None,
    origin: tuple[str, ...],
    most_playthroughs: int,
    pilot: bool,
) -> None:
    """Run a study from a link, in the participant's browser."""
    if not all(map(find_spec, ("brython", "starlette", "uvicorn", "websockets"))):
        raise TactfulError('`serve` needs the web extra. In the project\'s folder, run: pip install ".[web]"')
    hush_pygame()

    from datetime import datetime

    from tactful_agent.study import load_study
    from tactful_data import ONLINE_STUDY
    from tactful_game.web import server
    from tactful_game.web.consent import require_true_online
    from tactful_game.web.lobby import Lobby
    from tactful_survey.files import require_writable
    from tactful_survey.storage import store

    loaded, folder = load_study(study or ONLINE_STUDY), store.data_folder(data)
    require_true_online(loaded)
    origins, public = [server.plain_origin(one) for one in origin], address and server.plain_origin(address)
    require_writable(folder, private=True)
    with server.listen(host, port) as listener:
        shown = "127.0.0.1" if host in ("0.0.0.0", "") else f"[{host}]" if ":" in host else host
        own = f"http://{shown.lower()}:{listener.getsockname()[1]}"
        lobby = Lobby(loaded, folder, pilot=pilot, most_playthroughs=most_playthroughs)
        app = server.make_app(
            lobby,
            {own, public or own},
            origins,
            lambda status: say(f"{datetime.now().astimezone():%H:%M:%S}  {status}"),
        )
        click.echo(f"{public or own}/")
        session = "&session=1" * (loaded.file.sessions > 1)
        say(f"A participant's own link ends in /?participant=ID{session}. Answers go to {folder}.")
        say(f"It listens on port {listener.getsockname()[1]} until Ctrl-C.")
        server.run(app, listener)
