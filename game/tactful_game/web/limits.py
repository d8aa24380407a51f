"""What a server takes. Each limit lies well above what a real study brings. docs/online.md lists them."""

MESSAGE_BYTES = 65_536
MESSAGES_A_SECOND = 20  # on one connection
MESSAGES_AT_ONCE = 200
CONNECTIONS = 2000
VISITS = 5000  # held in memory, connected or not
EVENTS = 10_000  # in one playthrough's trace, with its settings
HELLO_SECONDS = 10
PLAYTHROUGHS = 50_000  # stored, unless the command says otherwise


class RefusedError(Exception):
    """Ends one connection. `code` is the id of the words for the participant, and `detail` is for a developer."""

    def __init__(self, code: str, detail: str = "") -> None:
        self.code = code
        self.detail = detail
