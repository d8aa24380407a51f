"""Keeping a consent text that was written for the lab from being served."""

import re

from tactful_agent.study import Study
from tactful_survey.errors import TactfulError

# In the languages of the shipped catalogues.
_STAYS_HERE = re.compile(
    r"\b(on (this|your) (own )?(computer|pc|laptop|machine|device)"
    r"|auf (diesem|ihrem|deinem) (computer|pc|rechner|gerät)"
    r"|en (este|su|tu) (ordenador|equipo|dispositivo)|en (esta|su|tu) computadora"
    r"|sur (cet|votre|ton) (ordinateur|appareil)"
    r"|(en|a) (aquest|el teu|el vostre) (ordinador|dispositiu))\b",
    re.IGNORECASE,
)


def require_true_online(study: Study) -> None:
    for language in study.file.all_languages:
        if found := _STAYS_HERE.search(" ".join(study.in_language(language).consent_text.split())):
            raise TactfulError(
                f"{study.path}: consent.text says '{found[0]}', but by link the answers go to your server. "
                "Reword it, and give it a new version."
            )
