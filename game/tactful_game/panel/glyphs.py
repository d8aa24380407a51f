"""Finding text that would come out as boxes, before anybody sees it."""

from tactful_agent.conversation.chat.words import Table
from tactful_agent.study import Study
from tactful_game.panel.widgets.fonts import Fonts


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
    return [
        f"{study.path}: the font has no glyph for {', '.join(f'{char} (U+{ord(char):04X})' for char in missing[:5])} "
        f"in {where}. Name a font that has, with the key 'font'."
        for where, text in texts.items()
        if (missing := fonts.missing(text))
    ]
