"""Finding text that would be drawn wrongly, before anybody sees it."""

import unicodedata

from tactful_agent.conversation.chat.words import Table
from tactful_agent.study import Study
from tactful_game.panel.widgets.fonts import SHAPED, Fonts, can_shape
from tactful_game.panel.widgets.scripts import clusters, direction_of, is_plain, printable, script_of, unmarked_words


def glyph_problems(study: Study, table: Table) -> list[str]:
    """In every language of the study. `table` has the words that the front end says itself."""
    versions = map(study.in_language, study.file.all_languages)
    return [problem for one in versions for problem in _in_one_language(one, Fonts(one.fonts), table)]


def _in_one_language(study: Study, fonts: Fonts, table: Table) -> list[str]:
    ending = study.ending("")
    texts = {"the consent text": study.consent_text, "the debrief": ending.debrief, "the code": ending.completion_code}
    if study.language in study.file.catalogues:
        texts |= {f"the message '{text}'": text for text in study.translator(table).everything()}
    for item in (item for block in study.blocks for item in block.items(study.language) if item.in_language):
        labels = (label for column in item.answer_type.columns() for label in (column.detail, *column.labels.values()))
        texts[f"the item {item.id}"] = item.text
        texts |= {f"the label '{label}'": label for label in (*labels, item.not_applicable or "", item.instructions)}
    problems = (_problem(printable(text), where, fonts) for where, text in texts.items())
    return [f"{study.path}: {problem}" for problem in dict.fromkeys(problems) if problem]


def _problem(text: str, where: str, fonts: Fonts) -> str | None:
    if missing := fonts.missing(text):
        named = ", ".join(f"{char} (U+{ord(char):04X})" for char in missing[:5])
        return f"the font has no glyph for {named} in {where}. Name a font that has, with the key 'font'."
    if is_plain(text):
        return None
    parts = {cluster: script_of(cluster[0]) for cluster in clusters(text)}
    has_marks = any(unicodedata.category(char).startswith("M") for char in set(text))
    if (has_marks or SHAPED & {*parts.values()} or direction_of(text, "R") == "R") and not can_shape():
        return "this pygame was built without HarfBuzz, which the study's script needs. Install pygame-ce with pip."
    for cluster, script in parts.items():
        if not fonts.choose(cluster):
            return f"no one font has all of '{cluster}' in {where}. Name a font that has, with the key 'font'."
        if not fonts.choose(cluster, script):
            return f"the font has no shaping tables for the script {script}. Name a font that has, with the key 'font'."
    if stretch := unmarked_words(text):
        return (
            f"nothing shows where a line may break in '{stretch[:30]}' in {where}. "
            "Put a zero-width space (\\u200B in TOML) between its words."
        )
    return None
