"""What a server takes. Each limit lies well above what a real study brings. docs/online.md lists them."""

MESSAGE_BYTES = 65_536
MESSAGES_A_SECOND, MESSAGES_AT_ONCE = 20, 200  # on one connection
CONNECTIONS = 2000
VISITS = 5000  # held in memory, connected or not
EVENTS = 10_000  # in one playthrough's trace, with its settings
HELLO_SECONDS = 10
PLAYTHROUGHS = 50_000  # stored, unless the command says otherwise


class RefusedError(Exception):
    """Ends one connection. `code` is the id of the words for the participant, and `detail` is for a developer."""

    def __init__(self, code: str, detail: str = "") -> None:
        self.code, self.detail = code, detail
