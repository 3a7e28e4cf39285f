"""Which items hold a word, or a part of one, without reading their texts.

A word here is whatever stands between spaces. So anything that is typed without a space lies
inside one word, in any script, and a search reads only the list of different words. The trigram
indexes of both databases miss words of two characters, as most Chinese ones are.
"""

import unicodedata
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable

from pyroaring import BitMap64

from annotate.items.models import Item, WordList
from annotate.studies.models import Study
from mlcore.batches import batches
from moodcrowd.database import insert_rows

WORDS_A_ROW = 25
FEW_ITEMS = 2000
"""So many are quick to ask for by id."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def index_texts(study: Study, texts: Iterable[tuple[int, str]]) -> None:
    """`texts` are by item id. Call it wherever an item gets its text, which then never changes."""
    holders = defaultdict(list)
    for item_id, text in texts:
        for word in folded(text).split():
            holders[word].append(item_id)
    rows = (
        (study.pk, "\n".join(words), "\n".join(packed(holders[word]) for word in words))
        for words in batches(sorted(holders), WORDS_A_ROW)
    )
    insert_rows(WordList, ["study_id", "words", "items"], rows)


def packed(item_ids: list[int]) -> str:
    return b64encode(BitMap64(item_ids).serialize()).decode()


def items_holding(study: Study, query: str) -> BitMap64:
    """The ids of the items whose text has every word of `query`, whole or inside a longer one."""
    # The longest is likely to be the rarest.
    parts = sorted(set(folded(query).split()), key=len)
    found = items_with_part(study, parts.pop()) if parts else BitMap64()
    while parts and len(found) > FEW_ITEMS:
        found &= items_with_part(study, parts.pop())
    if not parts:
        return found
    texts = Item.objects.filter(pk__in=list(found)).values_list("pk", "text").iterator(100)
    return BitMap64(pk for pk, text in texts if all(map(folded(text).__contains__, parts)))


def items_with_part(study: Study, part: str) -> BitMap64:
    found = BitMap64()
    rows = study.word_lists.filter(words__contains=part).values_list("words", "items")
    for words, items in rows.iterator(100):
        for word, holders in zip(words.split("\n"), items.split("\n"), strict=True):
            if part in word:
                found |= BitMap64.deserialize(b64decode(holders))
    return found
