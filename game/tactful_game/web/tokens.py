"""How the server knows a browser again.

A token is a secret that only the browser has, a dot, and the id of a playthrough. The secret stays the same from one
playthrough to the next. The server stores only a hash of it, together with the ID, as each playthrough's `browser_key`.
"""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from tactful_survey.questionnaire.participants import plain_id

MOST_SECRETS = 200
_SECRET_BYTES = 24
_SECRET = re.compile(r"[A-Za-z0-9_-]{32}")


@dataclass(frozen=True)
class Browser:
    """A browser under one ID. It has several secrets if, say, two tabs each began with none."""

    participant: str
    secrets: tuple[str, ...]

    @property
    def key(self) -> str:
        """For its new playthroughs."""
        return self._key_for(self.secrets[0])

    @property
    def keys(self) -> list[str]:
        """Of all its playthroughs. In format 2 there is no `browser_key`, and the id is the hash of the secret."""
        return [key for secret in self.secrets for key in (self._key_for(secret), _hashed(secret))]

    def joined_with(self, other: "Browser") -> "Browser":
        together = tuple(dict.fromkeys(self.secrets + other.secrets))
        return Browser(self.participant, together[:MOST_SECRETS])

    def token_for(self, playthrough: str) -> str:
        return f"{self.secrets[0]}.{playthrough}"

    def _key_for(self, secret: str) -> str:
        return _hashed(f"{secret} {plain_id(self.participant)}")


def browser_with(participant: str, tokens: Iterable[str] = ()) -> Browser:
    """With a new secret if none of the tokens has one."""
    parts = (token.partition(".")[0] for token in tokens)
    found = tuple(dict.fromkeys(part for part in parts if _SECRET.fullmatch(part)))
    return Browser(participant, found or (secrets.token_urlsafe(_SECRET_BYTES),))


def _hashed(text: str) -> str:
    return str(UUID(bytes=sha256(text.encode()).digest()[:16], version=4))
