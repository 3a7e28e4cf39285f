"""Products for a person, from their reviews as they stand now."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from mlcore.recommenders.history import History
from mlcore.recommenders.reasons import Recommendation
from mlcore.recommenders.scoring.rows import Mask
from recommend.products.models import USUAL_TOP_RATING, Product, Review
from recommend.products.queries import Suggestion, Suggestions
from recommend.products.subject import PRODUCTS
from recommend.recommenders.shelves import ShelfKeeper, Stocked, stocked

TEXTS_READ = 100


def product_features(products: QuerySet[Product]) -> dict[str, dict[str, float]]:
    rows = products.order_by("pk").values_list("pk", "category")
    return {str(pk): {category: 1} if category else {} for pk, category in rows}


def build_shelf() -> tuple[tuple[Stocked, Mask], int]:
    def describe(new: Sequence[int]) -> dict[str, dict[str, float]]:
        return product_features(Product.objects.filter(pk__in=new))

    ids = list(Product.objects.order_by("-review_count", "pk").values_list("pk", flat=True))
    stock = stocked(PRODUCTS, ids, describe)
    return (stock, stock.recommender.select(map(str, ids))), len(ids)


SHELF = ShelfKeeper(PRODUCTS, build_shelf)


def history_of(reviews: QuerySet[Review]) -> History:
    columns = ("product", "rating", "weight", "text", "opinions")
    rows = list(reviews.order_by("time", "pk").values_list(*columns))
    return History(
        likes={str(pk): weight for pk, _, weight, *_ in rows},
        ratings={str(pk): rating for pk, rating, *_ in rows if rating is not None},
        aspects=Counter(opinion[3] for *_, opinions in rows for opinion in opinions or ()),
        reviews=[text for *_, text, _ in rows if text][-TEXTS_READ:],
    )


def suggest(writer: Mapping[str, object], top: int) -> Suggestions:
    """`writer` picks a person's reviews, by `author` or by `account`."""
    (recommender, version), present = SHELF.current()
    history = history_of(Review.objects.filter(**writer))
    found = recommender.recommend(history, top, present) if present.any() else []
    ratings: Sequence[float | None] = [None] * len(found)
    if found and recommender.baseline:
        ratings = recommender.predict_ratings(history, [each.item for each in found])
    named = {item for each in found for item in (each.item, *each.named("item"))}
    products = {str(p.pk): p for p in Product.objects.filter(pk__in=named).defer("aspects")}
    middle = sum(recommender.baseline.scale if recommender.baseline else (1, USUAL_TOP_RATING)) / 2
    liked, suggestions = {pk for pk, rating in history.ratings.items() if rating > middle}, []
    for each, rating in zip(found, ratings, strict=True):
        if product := products.get(each.item):
            why = reason(each, products, liked)
            suggestions.append(Suggestion(product, why, each.score, rating))
    return Suggestions(version, suggestions)


def reason(found: Recommendation, products: Mapping[str, Product], liked: set[str]) -> str:
    """A bare purchase or a middling rating counts a little, but is not called a like."""
    causes = [
        replace(cause, name=f"in the category {cause.name}") if cause.source == "common" else cause
        for cause in found.causes
        if cause.source != "item" or cause.name in products
    ]
    found = replace(found, causes=tuple(causes))
    verb = "liked" if liked.issuperset(found.named("item")[:2]) else "tried"
    return found.reason(lambda pk: f"“{products[pk]}”", verb)
