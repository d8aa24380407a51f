"""Conditions and numbers: their types are checked, and each becomes a function of the measures."""

import operator
from collections.abc import Callable, Container
from typing import Any

from tactful_survey.errors import TactfulError
from tactful_survey.sleec.names import Names, Node
from tactful_survey.sleec.rules import Measures, Rule

Function = Callable[[Measures], Any]

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
MIXED = "'and' and 'or' are mixed without brackets. SLEEC dialects rank them differently, so add brackets."


class Expressions:
    """Compiles the expressions of one rule, and notes on the rule which measures they read."""

    def __init__(self, names: Names, rule: Rule) -> None:
        self._names = names
        self._rule = rule

    def condition(self, node: Node) -> Function:
        node = _unbracketed(node)
        match node.data:
            case "truth":
                truth = node.children[0] == "true"
                return lambda _: truth
            case "negated":
                inner = self.condition(node.children[1])
                return lambda measures: not inner(measures)
            case "junction":
                return self._junction(node)
            case "compared":
                return self._comparison(*node.children)
            case "name":
                return self._named(node.children[0], "boolean")
        self._names.fail(node, "this is a number, and a condition is needed here. Compare it with something.")

    def number(self, node: Node) -> Function:
        node = _unbracketed(node)
        match node.data:
            case "number":
                value = self._names.integer(node)
                return lambda _: value
            case "arithmetic":
                return self._arithmetic(node)
            case "name":
                return self._named(node.children[0], "numeric")
        self._names.fail(node, "this is a condition, and a number is needed here.")

    def _junction(self, node: Node) -> Function:
        words = node.children[1::2]
        for word in words:
            if word != words[0]:
                self._names.fail(word, MIXED)
        parts = [self.condition(part) for part in node.children[::2]]
        deciding = words[0] == "or"  # the value with which one part settles the whole

        def holds(measures: Measures) -> bool:
            for part in parts:
                if bool(part(measures)) is deciding:
                    return deciding
            return not deciding

        return holds

    def _arithmetic(self, node: Node) -> Function:
        first, *others = (self.number(part) for part in node.children[::2])
        steps = list(zip((_OPERATORS[str(sign)] for sign in node.children[1::2]), others, strict=True))

        def calculate(measures: Measures) -> float:
            value = float(first(measures))
            for apply, other in steps:
                value = apply(value, other(measures))
            return value

        return calculate

    def _comparison(self, left: Node, sign: Node, right: Node) -> Function:
        levels = self._scale(left) or self._scale(right)
        first, second = (self._rank(side, levels) if levels else self.number(side) for side in (left, right))
        compare = _OPERATORS[str(sign)]
        return lambda measures: compare(first(measures), second(measures))

    def _scale(self, node: Node) -> tuple[str, ...] | None:
        kind = self._names.measures.get(_name(node))
        return kind if isinstance(kind, tuple) else None

    def _rank(self, node: Node, levels: tuple[str, ...]) -> Function:
        """One side of a comparison on a scale. Public files also use other scales' levels and constants here."""
        names, name = self._names, _name(node)
        if not name or (name in names.measures and name not in levels and not self._scale(node)):
            names.fail(node, f"a scale is compared with one of its levels: {', '.join(levels[:20])}.")
        token = _unbracketed(node).children[0]
        if name in levels:
            rank = float(levels.index(name))
        elif own := self._scale(node):
            if own != levels:
                names.fail(token, f"'{name}' is on another scale, so the two cannot be compared.")
            read, ranks = self._reader(token), {level: rank for rank, level in enumerate(levels)}
            return lambda measures: ranks[read(measures)]
        elif name in names.constants or len(names.ranks.get(name, ())) == 1:
            rank = names.constants[name] if name in names.constants else min(names.ranks[name])
            names.warn(token, f"'{name}' is not on this scale. It counts as place {rank:g}, the lowest being 0.")
        else:
            names.unknown(token, "level of this scale", levels)
        return lambda _: rank

    def _named(self, token: Node, wanted: str) -> Function:
        names, name = self._names, str(token)
        if names.measures.get(name) == wanted:
            return self._reader(token)
        if name in names.constants and wanted == "numeric":
            value = names.constants[name]
            return lambda _: value
        declared: dict[str, Container[str]] = {
            "a constant": names.constants,
            "a measure of another type": names.measures,
            "an event": names.events,
            "a level of a scale": names.ranks,
        }
        for kind, known in declared.items():
            if name in known:
                names.fail(token, f"'{name}' is {kind}, and a {wanted} value is needed here.")
        names.unknown(token, "measure or constant", [*names.measures, *names.constants])

    def _reader(self, token: Node) -> Function:
        name, rule = self._names.use(token), self._rule
        rule.reads.add(name)

        def read(measures: Measures) -> Any:
            if (value := measures[name]) is None:
                raise TactfulError(f"the rule {rule.name} reads '{name}', which has no value yet.")
            return value

        return read


def _unbracketed(node: Node) -> Node:
    while node.data == "bracketed":
        node = node.children[0]
    return node


def _name(node: Node) -> str:
    node = _unbracketed(node)
    return str(node.children[0]) if node.data == "name" else ""
