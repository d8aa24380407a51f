"""Saying lines in a language, through gettext catalogues. Babel is loaded only if there is one to read."""

import re
from collections.abc import Iterator, Sequence
from gettext import GNUTranslations, NullTranslations
from io import BytesIO, StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from tactful_agent.conversation.chat.words import NAME, Line, Plural, Table
from tactful_survey.errors import TactfulError
from tactful_survey.files import read_text
from tactful_survey.questionnaire.texts import same_language

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

_GAP = re.compile(r"\{(\w+)\}")
_LINE = re.compile(r'(#.*|((msgctxt|msgid|msgid_plural|msgstr(\[\d\])?)\s*)?"([^"\\]|\\.)*")?')
_OPPOSITES = (
    ("agree", "decline"),
    ("allow_sensitive", "refuse_sensitive"),
    ("erase", "keep"),
    ("stop_now", "keep_asking"),
    ("go_on", "new_participant"),
    ("take_offer", "refuse_offer"),
    ("switch_player", "keep_player"),
)


class Translator:
    """Call it with a line, or with an id and the values for its gaps. What no catalogue has stays in English.

    A message's context is its id. A later catalogue overrules an earlier one.
    """

    def __init__(self, table: Table, language: str = "en", catalogues: Sequence[Path] = (), name: str = NAME) -> None:
        self.language = language
        self.right_to_left = language != "en" and _is_right_to_left(language)
        self._table, self._name = table, name
        self._translations = NullTranslations()
        for path in reversed(catalogues):
            self._translations.add_fallback(_compiled(read_catalogue(path)))

    def __call__(self, line: Line | str, **values: object) -> str:
        line = Line(line, values) if isinstance(line, str) else line
        if line.id == "verbatim":
            return str(line.values["text"])
        wordings = self._table[line.id]
        if isinstance(wordings, Plural):
            text = self._translations.npgettext(line.id, wordings.one, wordings.many, int(str(line.values["count"])))
        else:
            text = self._translations.pgettext(line.id, wordings[line.variant % len(wordings)])
        filling = {"name": self._name, **line.values}
        text = _GAP.sub(lambda gap: self._shown(filling.get(gap[1], gap[0])), text)
        return " ".join([text, *map(self, line.then)])

    def everything(self) -> Iterator[str]:
        """All that it can say, without the gaps."""
        for name, wordings in self._table.items():
            counts = (0, 1, 2, 5, 21) if isinstance(wordings, Plural) else range(len(wordings))
            yield from (_GAP.sub("", self(Line(name, {"count": count}, count))) for count in counts)

    def _shown(self, value: object) -> str:
        if isinstance(value, float):
            return f"{value:.15g}".replace(".", self("decimal_sign"))
        return self(value) if isinstance(value, Line) else str(value)


def read_catalogue(path: Path) -> "Catalog":
    from babel.core import UnknownLocaleError
    from babel.messages.pofile import PoFileError, read_po

    lines = list(StringIO(re.sub(r"charset=[\w-]+", "charset=utf-8", read_text(path), count=1), newline=None))
    try:
        for number, line in enumerate(lines, 1):
            if not _LINE.fullmatch(line.strip()):  # Babel would drop its first and last letter
                raise ValueError(f'line {number} must be like msgstr "words", with \\" for a quote among them')
        return read_po(lines, abort_invalid=True)
    except (PoFileError, ValueError, LookupError, UnknownLocaleError) as error:
        raise TactfulError(f"{path}: not a gettext catalogue: {error}. `tactful study words` writes one.") from None


def template(table: Table, language: str, start_from: Sequence[Path]) -> str:
    """A catalogue with every message, filled in as far as these catalogues go."""
    from babel.messages import Catalog
    from babel.messages.pofile import write_po

    header = "# What participants read, apart from the study's own texts. Keep each {gap} as it is."
    catalogue = Catalog(language.replace("-", "_"), header_comment=header, project="Tactful Pong", fuzzy=False)
    known = {(one.context, one.id): one.string for path in start_from for one in read_catalogue(path)}
    for name, source in _messages(table):
        catalogue.add(source, known.get((name, source), ""), context=name).flags.clear()
    write_po(written := BytesIO(), catalogue, width=120, no_location=True)
    return written.getvalue().decode()


def gaps_in(table: Table, language: str, catalogues: Sequence[Path]) -> list[str]:
    """What is wrong with a language's catalogues. English ones need not have every message."""
    problems, found, say = [], set(), Translator(table, language, catalogues)
    problems += [f"{catalogues[-1]}: '{a}' and '{b}' need different words." for a, b in _OPPOSITES if say(a) == say(b)]
    if say("decimal_sign") not in (".", ","):
        problems.append(f"{catalogues[-1]}: 'decimal_sign' must be . or ,")
    sources = {(name, source if isinstance(source, str) else source[0]): source for name, source in _messages(table)}
    for path in catalogues:
        catalogue = read_catalogue(path)
        if catalogue.locale_identifier and not same_language(catalogue.locale_identifier.replace("_", "-"), language):
            problems.append(f"{path}: its header's Language is {catalogue.locale_identifier}, and not {language}.")
        for message in catalogue:
            key = str(message.context), message.id if isinstance(message.id, str) else message.id[0]
            if not (message.id and (strings := _translations(message))) or message.fuzzy:
                continue
            if key not in sources:
                problems.append(f"{path}:{message.lineno}: the game has no message {key[1]!r} under '{key[0]}'.")
                continue
            found.add(key)
            wanted = set(_GAP.findall("".join(sources[key]))) - {"name"}
            used = set(_GAP.findall("".join(strings))) - {"name"}
            if used != wanted or {*"{}"} & {*_GAP.sub("", "".join(strings))}:
                gaps = ", ".join(f"{{{gap}}}" for gap in sorted(wanted)) or "none"
                problems.append(f"{path}:{message.lineno}: '{key[0]}' needs the same gaps as the English: {gaps}.")
    lacking = [name for name, text in sources if (name, text) not in found]
    if lacking and not same_language(language, "en"):
        names = ", ".join(list(dict.fromkeys(lacking))[:8])
        problems.append(
            f"{catalogues[-1]}: {len(lacking)} message(s) lack a translation, or are fuzzy, such as {names}."
        )
    return problems


def _messages(table: Table) -> Iterator[tuple[str, str | tuple[str, str]]]:
    for name, wordings in table.items():
        sources = [(wordings.one, wordings.many)] if isinstance(wordings, Plural) else wordings
        yield from ((name, source) for source in sources)


def _translations(message: "Message") -> list[str]:
    """One for each plural form, or none if any is blank."""
    strings = [message.string] if isinstance(message.string, str) else list(message.string or ())
    return strings if all(one.strip() for one in strings) else []


def _compiled(catalogue: "Catalog") -> GNUTranslations:
    from babel.messages.mofile import write_mo

    for message in [one for one in catalogue if one.id and not _translations(one)]:
        catalogue.delete(message.id, message.context)  # or Babel would store the English, which hides an earlier one
    write_mo(compiled := BytesIO(), catalogue)
    compiled.seek(0)
    return GNUTranslations(compiled)


def _is_right_to_left(language: str) -> bool:
    from babel.core import Locale, UnknownLocaleError

    try:
        return Locale.parse(language.replace("-", "_")).text_direction == "rtl"
    except (UnknownLocaleError, ValueError):
        return False
