"""For somebody who translates the messages: a catalogue to fill in, and the checks on a filled one."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from tactful_agent.conversation.chat.catalogues import GAP, Translator, read_catalogue, translations_of
from tactful_agent.conversation.chat.words import Plural, Table
from tactful_survey.questionnaire.texts import same_language

English = str | tuple[str, str]  # a message's one wording, or its singular and its plural

_OPPOSITES = (  # buttons that are shown side by side
    ("agree", "decline"),
    ("allow_sensitive", "refuse_sensitive"),
    ("erase", "keep"),
    ("stop_now", "keep_asking"),
    ("go_on", "new_participant"),
    ("take_offer", "refuse_offer"),
    ("switch_player", "keep_player"),
)


def template(table: Table, language: str, start_from: Sequence[Path]) -> str:
    """A catalogue with every message, filled in as far as these catalogues go."""
    from babel.messages import Catalog
    from babel.messages.pofile import write_po

    known = {}
    for path in start_from:
        for message in read_catalogue(path):
            known[message.context, message.id] = message.string

    header = "# What participants read, apart from the study's own texts. Keep each {gap} as it is."
    catalogue = Catalog(language.replace("-", "_"), header_comment=header, project="Tactful Pong", fuzzy=False)
    for name, english in _messages(table):
        message = catalogue.add(english, known.get((name, english), ""), context=name)
        message.flags.clear()

    written = BytesIO()
    write_po(written, catalogue, width=120, no_location=True)
    return written.getvalue().decode()


def catalogue_problems(table: Table, language: str, catalogues: Sequence[Path]) -> list[str]:
    """What is wrong with a language's catalogues. English ones need not have every message."""
    last = catalogues[-1]
    problems = [f"{last}: {problem}" for problem in _wording_problems(Translator(table, language, catalogues))]

    # Each catalogue's header, and each of its translations.
    originals = {(name, _singular(english)): english for name, english in _messages(table)}
    translated = set()
    for path in catalogues:
        catalogue = read_catalogue(path)
        stated_language = catalogue.locale_identifier
        if stated_language and not same_language(stated_language, language):
            problems.append(f"{path}: its header's Language is {stated_language}, and not {language}.")
        for message in catalogue:
            translations = translations_of(message)
            if not message.id or not translations or message.fuzzy:
                continue
            name = str(message.context)
            singular = _singular(message.id)
            if (name, singular) not in originals:
                problems.append(f"{path}:{message.lineno}: the game has no message {singular!r} under '{name}'.")
                continue
            translated.add((name, singular))
            wanted = _gaps("".join(originals[name, singular]))
            if not _has_just(wanted, "".join(translations)):
                gaps = ", ".join("{" + gap + "}" for gap in sorted(wanted)) or "none"
                problems.append(f"{path}:{message.lineno}: '{name}' needs the same gaps as the English: {gaps}.")

    # The messages that no catalogue has.
    lacking = [name for name, singular in originals if (name, singular) not in translated]
    if lacking and not same_language(language, "en"):
        examples = ", ".join(list(dict.fromkeys(lacking))[:8])
        problems.append(f"{last}: {len(lacking)} message(s) lack a translation, or are fuzzy, such as {examples}.")
    return problems


def _wording_problems(say: Translator) -> Iterator[str]:
    """Translations that would leave a player unable to choose, or to type a number."""
    for name, opposite in _OPPOSITES:
        if say(name) == say(opposite):
            yield f"'{name}' and '{opposite}' need different words."
    if say("decimal_sign") not in (".", ","):
        yield "'decimal_sign' must be . or ,"


def _messages(table: Table) -> Iterator[tuple[str, English]]:
    """Each message to translate, with its id. An id with several wordings has a message for each."""
    for name, wordings in table.items():
        if isinstance(wordings, Plural):
            yield name, (wordings.one, wordings.many)
        else:
            for wording in wordings:
                yield name, wording


def _singular(english: str | Sequence[str]) -> str:
    return english if isinstance(english, str) else english[0]


def _gaps(text: str) -> set[str]:
    """The names of a text's gaps, apart from the chatbot's name, which any message may use or leave out."""
    return set(GAP.findall(text)) - {"name"}


def _has_just(gaps: set[str], text: str) -> bool:
    """Whether the text has exactly these gaps, and no stray brace."""
    outside_gaps = GAP.sub("", text)
    return _gaps(text) == gaps and "{" not in outside_gaps and "}" not in outside_gaps
