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
        """Conditions that are all joined by `and`, or all by `or`."""
        words = node.children[1::2]
        for word in words:
            if word != words[0]:
                self._names.fail(word, MIXED)
        parts = [self.condition(part) for part in node.children[::2]]

        # These are loops, because `any` and `all` over a generator would slow every verdict.
        def any_holds(measures: Measures) -> bool:
            for part in parts:
                if part(measures):
                    return True
            return False

        def all_hold(measures: Measures) -> bool:
            for part in parts:
                if not part(measures):
                    return False
            return True

        return any_holds if words[0] == "or" else all_hold

    def _arithmetic(self, node: Node) -> Function:
        """Numbers with a sign between each two, worked out from left to right."""
        first, *others = [self.number(part) for part in node.children[::2]]
        operators = [_OPERATORS[str(sign)] for sign in node.children[1::2]]
        steps = list(zip(operators, others, strict=True))

        def calculate(measures: Measures) -> float:
            value = float(first(measures))
            for apply, other in steps:
                value = apply(value, other(measures))
            return value

        return calculate

    def _comparison(self, left: Node, sign: Node, right: Node) -> Function:
        levels = self._scale(left) or self._scale(right)
        if levels:
            first = self._rank(left, levels)
            second = self._rank(right, levels)
        else:
            first = self.number(left)
            second = self.number(right)
        compare = _OPERATORS[str(sign)]
        return lambda measures: compare(first(measures), second(measures))

    def _scale(self, node: Node) -> tuple[str, ...] | None:
        """The levels of the measure that this node names, if it is one on a scale."""
        kind = self._names.measures.get(_name(node))
        return kind if isinstance(kind, tuple) else None

    def _rank(self, node: Node, levels: tuple[str, ...]) -> Function:
        """One side of a comparison on a scale, as a place among its levels."""
        names = self._names
        name = _name(node)
        its_levels = self._scale(node)
        if not name or (name in names.measures and name not in levels and not its_levels):
            names.fail(node, f"a scale is compared with one of its levels: {', '.join(levels[:20])}.")
        token = _unbracketed(node).children[0]

        # A level of this scale.
        if name in levels:
            rank = float(levels.index(name))
            return lambda _: rank

        # A measure on a scale.
        if its_levels:
            if its_levels != levels:
                names.fail(token, f"'{name}' is on another scale, so the two cannot be compared.")
            read = self._reader(token)
            ranks = {level: place for place, level in enumerate(levels)}
            return lambda measures: ranks[read(measures)]

        # Published rule files also use constants here, and the levels of other scales.
        if name in names.constants:
            rank = names.constants[name]
        elif len(names.ranks.get(name, ())) == 1:
            (rank,) = names.ranks[name]
        else:
            names.unknown(token, "level of this scale", levels)
        names.warn(token, f"'{name}' is not on this scale. It counts as place {rank:g}, the lowest being 0.")
        return lambda _: rank

    def _named(self, token: Node, wanted: str) -> Function:
        """The measure or constant of this name. `wanted` is "boolean" or "numeric"."""
        names = self._names
        name = str(token)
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
        """The function that reads this measure."""
        name = self._names.use(token)
        rule = self._rule
        rule.reads.add(name)

        def read(measures: Measures) -> Any:
            value = measures[name]
            if value is None:
                raise TactfulError(f"the rule {rule.name} reads '{name}', which has no value yet.")
            return value

        return read


def _unbracketed(node: Node) -> Node:
    while node.data == "bracketed":
        node = node.children[0]
    return node


def _name(node: Node) -> str:
    """The name that a node consists of, or "" if it is anything else."""
    node = _unbracketed(node)
    return str(node.children[0]) if node.data == "name" else ""
