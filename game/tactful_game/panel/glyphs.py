"""Finding text that would come out as boxes, before anybody sees it."""

from tactful_agent.study import Study
from tactful_game.panel.widgets.fonts import Fonts


def glyph_problems(study: Study, fonts: Fonts) -> list[str]:
    texts = {"the consent text": study.file.consent.text}
    texts |= {f"the label '{label}'": label for label in study.instrument.scale.labels}
    texts |= {
        f"the item {item.id}": item.text for item in study.items if study.instrument.is_in(study.file.language, item)
    }
    return [
        f"{study.path}: the font has no glyph for {', '.join(f'{char} (U+{ord(char):04X})' for char in missing[:5])} "
        f"in {where}. Name a font that has, with the key 'font'."
        for where, text in texts.items()
        if (missing := fonts.missing(text))
    ]
