"""The names that a rule file declares, and messages that point into it."""

from collections import defaultdict
from collections.abc import Iterable
from sys import intern
from typing import Any, NoReturn

from lark import Token, Tree

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.sleec.rules import MeasureType

Node = Any  # a Lark tree, a token, or None where an optional part is left out
LONGEST_NUMBER = 15


class Names:
    """The events, measures and constants of one file, and where each is first used."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.events: set[str] = set()
        self.measures: dict[str, MeasureType] = {}
        self.constants: dict[str, float] = {}
        self.ranks: dict[str, set[int]] = defaultdict(set)  # a level's place in each scale that has it
        self.uses: dict[str, str] = {}  # each name's first place in the rules
        self.warnings: list[str] = []

    def declare(self, declaration: Node) -> None:
        """Take in an event, a measure or a constant. A name may be declared again, but only in the same way."""
        token, *rest = declaration.children
        name = str(token)
        if declaration.data == "event":
            if name in self.events:
                self.warn(token, f"the event '{name}' is declared twice.")
            self.events.add(name)
            return
        meaning = self.integer(rest[0]) if declaration.data == "constant" else self._type(*rest)
        earlier = self.constants.get(name, self.measures.get(name))
        if earlier is not None:
            if earlier != meaning:
                self.fail(token, f"'{name}' is declared twice, in different ways.")
            self.warn(token, f"'{name}' is declared twice.")
        if isinstance(meaning, float):
            self.constants[name] = meaning
        else:
            self.measures[name] = meaning

    def _type(self, kind: Token, *levels: Token) -> MeasureType:
        if not levels:
            return "boolean" if kind == "boolean" else "numeric"
        ranks: dict[str, int] = {}
        for rank, level in enumerate(levels):
            name = str(level)
            if name in ranks:
                self.fail(level, f"the level '{level}' is twice in this scale.")
            ranks[name] = rank
            self.ranks[name].add(rank)
        return tuple(ranks)

    def integer(self, number: Node) -> float:
        minus, digits = number.children
        if "." in digits or len(digits) > LONGEST_NUMBER:
            self.fail(digits, f"SLEEC has only whole numbers, of up to {LONGEST_NUMBER} digits.")
        return -float(digits) if minus else float(digits)

    def event(self, token: Token) -> str:
        """The name of a declared event, whose use is noted."""
        if str(token) not in self.events:
            if str(token) in self.measures:
                self.fail(token, f"'{token}' is a measure, and an event is needed here.")
            self.unknown(token, "event", self.events)
        return self.use(token)

    def use(self, token: Token) -> str:
        """Note where a name is used, and give it as a string."""
        name = intern(str(token))  # so that looking it up compares no text
        self.uses.setdefault(name, self.place(token))
        return name

    def place(self, node: Node) -> str:
        """The file, line and column at which a node starts."""
        token = node
        if isinstance(node, Tree):
            token = next(node.scan_values(lambda value: value is not None))
        return f"{self.source}:{token.line}:{token.column}"

    def unknown(self, token: Token, kind: str, known: Iterable[str]) -> NoReturn:
        self.fail(token, f"'{token[:60]}' is not a declared {kind}.{suggestion(str(token), known)}")

    def fail(self, node: Node, cause: str) -> NoReturn:
        raise TactfulError(f"{self.place(node)}: {cause}")

    def warn(self, node: Node, cause: str) -> None:
        self.warnings.append(f"{self.place(node)}: {cause}")
