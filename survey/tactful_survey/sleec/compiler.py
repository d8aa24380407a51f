"""From a syntax tree to rules that can be evaluated."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from tactful_survey.sleec.expressions import MIXED, Expressions, Function
from tactful_survey.sleec.names import Names, Node
from tactful_survey.sleec.rules import Body, Demand, Measures, Response, Rule, RuleBook

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


class Compiler:
    """Turns one file's tree into a rule book. Each rule's body becomes a function of the measures."""

    def __init__(self, source: str) -> None:
        self._names = Names(source)

    def compile(self, tree: Node, text: str) -> RuleBook:
        names = self._names
        declarations, rule_nodes, *_ = tree.children
        for declaration in declarations.children:
            names.declare(declaration)
        rules = []
        first_lines: dict[str, int] = {}
        for node in rule_nodes.children:
            rule = self._rule(*node.children)
            if rule.name in first_lines:
                names.warn(node, f"the name '{rule.name}' is repeated from line {first_lines[rule.name]}.")
            first_lines.setdefault(rule.name, rule.line)
            rules.append(rule)
        return RuleBook(names.source, text, names.events, names.measures, rules, names.uses, names.warnings)

    def _rule(self, name: Node, trigger: Node, _and: Node, condition: Node, body: Node) -> Rule:
        rule = Rule(str(name), name.line, self._names.event(trigger))
        if condition is None:
            rule.body = self._body(body, rule)
            return rule
        if condition.data == "junction" and condition.children[1] == "or":
            self._names.fail(condition.children[1], MIXED)
        holds, demand = Expressions(self._names, rule).condition(condition), self._body(body, rule)
        rule.body = lambda measures: demand(measures) if holds(measures) else None
        return rule

    def _body(self, node: Node, rule: Rule) -> Body:
        if node is None:
            return lambda _: None
        if node.data == "demand":
            return self._demand(node, rule)
        usual = self._demand(node.children[0], rule)
        defeaters = [
            (Expressions(self._names, rule).condition(condition), self._body(inner, rule))
            for condition, inner in (unless.children for unless in node.children[1:])
        ]

        def last_true_wins(measures: Measures) -> Demand | None:
            for holds, instead in reversed(defeaters):
                if holds(measures):
                    return instead(measures)
            return usual(measures)

        return last_true_wins

    def _demand(self, node: Node, rule: Rule) -> Body:
        negation, token, window, eventually, fallback, other = node.children
        event, forbids = self._names.event(token), negation is not None
        spans = [self._span(span, rule) for span in window.children] if window else []
        rule.responses.append(
            Response(
                event,
                forbids,
                at_once=len(spans) < 2,
                lasts=bool(spans or eventually),
                falls_back=bool(fallback or other),
            )
        )
        if forbids:
            rule.bannable.add(event)
        otherwise = self._body(fallback, rule) if fallback else None

        def demand(measures: Measures) -> Demand:
            start, end = [0.0, 0.0, *(span(measures) for span in spans)][-2:]
            return Demand(rule, event, forbids, start, inf if eventually else end, otherwise)

        if other:
            return _either(demand, self._body(other, rule))
        if spans:
            return demand
        fixed = demand({})
        return lambda _: fixed

    def _span(self, node: Node, rule: Rule) -> Function:
        amount, unit = node.children
        number = Expressions(self._names, rule).number(amount)
        seconds = _SECONDS[unit.children[0].removesuffix("s")]
        return lambda measures: max(0.0, number(measures) * seconds)


def _either(first: Callable[[Measures], Demand], second: Body) -> Body:
    """`first else second`. If the second demands nothing it cannot be violated, and so neither can the two."""

    def demand(measures: Measures) -> Demand | None:
        alternative = second(measures)
        return alternative and replace(first(measures), alternative=alternative)

    return demand
