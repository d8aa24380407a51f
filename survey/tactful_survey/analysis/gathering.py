"""Working on every playthrough in one pass, although the columns depend on them all.

The columns are guessed from a few files. If the whole store turns out to need others, it is read once more.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, Protocol, TypeVar

from tactful_survey.questionnaire.blocks import Block
from tactful_survey.questionnaire.instrument import Instrument
from tactful_survey.storage.collection import Collection, Wanted, collect, store_files
from tactful_survey.storage.folders import Listing
from tactful_survey.storage.reading import Progress, Stored, read_all
from tactful_survey.storage.records import Record

T = TypeVar("T")
Shape = frozenset[Hashable]

GUESSED_FROM = 100  # files


class Digester(Protocol):
    """It is made from some records that show every shape, and boils any record down."""

    @property
    def layout(self) -> object:
        """Two with the same layout give the same digests."""

    def digest(self, record: Record) -> Any: ...


@dataclass
class _Job:
    """A process makes its digester when it first needs it."""

    new_digester: Callable[[list[Record]], Digester]
    samples: list[Record]
    wanted: Wanted

    @cached_property
    def digester(self) -> Digester:
        return self.new_digester(self.samples)

    def __call__(self, record: Record) -> tuple[Shape, Any] | None:
        return (shape_of(record), self.digester.digest(record)) if record.playthrough in self.wanted else None


def gather(
    listing: Listing, wanted: Wanted, new_digester: Callable[[list[Record]], Digester], progress: Progress
) -> tuple[Collection, list[Record]]:
    """Each playthrough's finding is its digest. Also gives a few records that show all that the columns need."""
    paths = store_files(listing)
    some = read_all(paths[:: len(paths) // GUESSED_FROM + 1], lambda record: record, lambda _: None)
    guessed = sorted((one for one in some if isinstance(one, Stored) and one in wanted), key=lambda one: one.started_at)
    guess = list(_telling((shape_of(one.finding), one.finding) for one in guessed))
    samples = None
    while samples is None:
        collection = collect(listing, wanted, _Job(new_digester, guess, wanted), progress)
        samples = _samples_of(collection)
    if new_digester(guess).layout != new_digester(samples).layout:
        collection = collect(listing, wanted, _Job(new_digester, samples, wanted), progress)
    for place, one in enumerate(collection.playthroughs):
        collection.playthroughs[place] = Stored(*one[:-1], one.finding[1])
    return collection, samples


def shape_of(record: Record) -> Shape:
    """All that a playthrough can add to the columns."""
    one = record.playthrough
    plan = one.study, _questionnaire(one.instrument, one.blocks), one.condition, one.language
    extras: list[Hashable] = [result.level for result in one.levels]
    for prompt in record.prompts:
        if prompt.occasion != 1:
            extras.append((prompt.item, prompt.occasion, prompt.value is None))
        if prompt.context:
            extras += ((name, type(value).__name__) for name, value in prompt.context)
    return _shape(plan, frozenset(extras))


def _telling(playthroughs: Iterable[tuple[Shape, T]]) -> Iterator[T]:
    """Those that show something which none before them did."""
    seen: set[Hashable] = set()
    for shape, one in playthroughs:
        if not shape <= seen:
            seen |= shape
            yield one


def _samples_of(collection: Collection) -> list[Record] | None:
    """Records that together show every shape. None if one has been erased since, so that the collection is stale."""
    samples = []
    for one in _telling((one.finding[0], one) for one in collection.playthroughs):
        record = one.load_unless_gone()
        if record is None:
            return None
        samples.append(record)
    return samples


@lru_cache(maxsize=64)
def _questionnaire(instrument: Instrument | None, blocks: tuple[Block, ...]) -> str:
    return sha256(repr((instrument, blocks)).encode()).hexdigest()


@lru_cache(maxsize=4096)
def _shape(plan: Hashable, extras: frozenset[Hashable]) -> Shape:
    """Equal shapes are one object, which is sent and kept once."""
    return frozenset([plan, *((plan, extra) for extra in extras)])
