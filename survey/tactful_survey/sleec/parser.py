"""From the text of a .sleec file to a syntax tree, with errors that give line, column and cause."""

import copyreg
import re
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, ParseTree, Token, UnexpectedCharacters, UnexpectedToken

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.files import read_text
from tactful_survey.sleec.compiler import Compiler
from tactful_survey.sleec.rules import RuleBook

DEEPEST = 100
_TOO_DEEP = f"this is nested more than {DEEPEST} deep."
_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "_ELSE": "'else'",
    "COMPARE": "a comparison",
    "ANALYSIS": "a whole concern, purpose or relation block",
    "$END": "the end of the file",
}


def load_rules(path: str | Path) -> RuleBook:
    return parse_rules(read_text(Path(path)), str(path))


def parse_rules(text: str, source: str = "rules") -> RuleBook:
    text = re.sub(r"//.*", "", re.sub(r"\r\n?", "\n", text))
    _refuse_deep_nesting(text, source)
    return Compiler(source).compile(_parse(text, source), " ".join(text.split()))


@lru_cache(maxsize=64)
def stored_rules(text: str) -> RuleBook:
    """The rules again, from a rule book's `text`. That is also how a book is sent to another process."""
    return parse_rules(text, "its rules")


copyreg.pickle(RuleBook, lambda book: (stored_rules, (book.text,)))


@cache
def _parser() -> Lark:
    return Lark.open_from_package("tactful_survey.sleec", "grammar.lark", parser="lalr")


def _parse(text: str, source: str) -> ParseTree:
    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        raise TactfulError(f"{source}:{error.line}:{error.column}: {error.char!r} is not SLEEC.") from None
    except UnexpectedToken as error:
        raise TactfulError(_unexpected(error, source)) from None


def _unexpected(error: UnexpectedToken, source: str) -> str:
    token: Token = error.token
    kinds = error.accepts or error.expected
    words = {_parser().get_terminal(kind).pattern.value for kind in kinds if kind not in _DESCRIPTIONS}
    expected = sorted(f"'{word}'" for word in words) + [text for k, text in _DESCRIPTIONS.items() if k in kinds]
    found = "the file ends" if token.type == "$END" else f"found '{token.split()[0][:40]}'"
    hint = suggestion(token, words)
    # A misspelt keyword is read as the name of the next rule, so the error shows one word late.
    before = error.state.value_stack[-1] if error.state.value_stack else None
    if not hint and words == {"when"} and isinstance(before, Token):
        keywords = ("unless", "within", "otherwise", "else", "eventually", "rule_end", "and", "then")
        if hint := suggestion(before, keywords):
            return f"{source}:{before.line}:{before.column}: '{before}' is neither a keyword nor a rule.{hint}"
    return f"{source}:{token.line or 1}:{token.column or 1}: expected {' or '.join(expected)}, but {found}.{hint}"


def _refuse_deep_nesting(text: str, source: str) -> None:
    """Brackets nest, and so do chains of `not`, `otherwise` and `else`. This scan is much quicker than a parse."""
    chains = [0]  # the length of the open chain at each depth of brackets
    depth = 0
    for match in re.finditer(r"\{\s*\w+\s*\}|[(){}]|\b(?:not(?=\s+not\b)|otherwise|else|when|unless|and|or)\b", text):
        word = match[0]
        if word in "({":
            chains.append(0)
            depth += 1
        elif word in ")}":
            if len(chains) > 1:
                depth -= 1 + chains.pop()
        elif word in ("not", "otherwise", "else"):
            chains[-1] += 1
            depth += 1
        elif word.isalpha():
            depth -= chains[-1]
            chains[-1] = 0
        if depth > DEEPEST:
            line = text.count("\n", 0, match.start()) + 1
            raise TactfulError(f"{source}:{line}:{match.start() - text.rfind(chr(10), 0, match.start())}: {_TOO_DEEP}")
