"""The kinds of recommender, and a recipe: a kind with its settings and parts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from mlcore.errors import InputError
from mlcore.registry import Registry

if TYPE_CHECKING:
    from mlcore.recommenders.feedback import Feedback
    from mlcore.recommenders.scoring.query import Scorer
    from mlcore.recommenders.tuning import Tuner


@dataclass(frozen=True)
class Model:
    """`fit(feedback, *parts, seed, **settings)` makes the scorer.

    `settings` lists the values that tuning tries, the default first. `parts` are a combinator's
    default parts. `needs` names evidence, as `Feedback.has` knows it. `tune` replaces the search
    over `settings`.
    """

    summary: str
    fit: Callable[..., "Scorer"]
    settings: Mapping[str, Sequence[float]] = field(default_factory=dict)
    parts: tuple[str, ...] = ()
    needs: str | None = None
    tune: Callable[["Tuner", "Recipe"], "Recipe"] | None = None


MODELS = Registry[Model]("mlcore.recommenders.models", attribute="MODEL", noun="recommender")


@dataclass(frozen=True)
class Recipe:
    kind: str
    parts: tuple["Recipe", ...] = ()
    settings: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def described(cls, description: Mapping[str, Any]) -> Self:
        """The recipe that gave this result of `describe`."""
        settings = {k: tuple(v) if isinstance(v, list) else v for k, v in description.items()}
        parts = tuple(map(cls.described, settings.pop("parts", ())))
        return cls(str(settings.pop("model")), parts).changed(**settings)

    @property
    def name(self) -> str:
        """For people to read, such as `cascade (ease, content)`."""
        parts = ", ".join(part.name for part in self.parts)
        return f"{self.kind} ({parts})" if parts else self.kind

    @property
    def model(self) -> Model:
        return MODELS[self.kind]

    def changed(self, **settings: Any) -> Self:
        return replace(self, settings=tuple(sorted({**self.chosen(), **settings}.items())))

    def chosen(self) -> dict[str, Any]:
        defaults = {name: values[0] for name, values in self.model.settings.items()}
        return defaults | dict(self.settings)

    def lacks(self, feedback: "Feedback") -> str | None:
        """The evidence that this recipe or a part of it needs, and the feedback does not hold."""
        if self.model.needs and not feedback.has(self.model.needs):
            return self.model.needs
        return next(filter(None, (part.lacks(feedback) for part in self.parts)), None)

    def kinds(self) -> Iterable[str]:
        return [self.kind, *(kind for part in self.parts for kind in part.kinds())]

    def fit(self, feedback: "Feedback", seed: int) -> "Scorer":
        return self.model.fit(feedback, *self.parts, seed=seed, **self.chosen())

    def describe(self) -> dict[str, Any]:
        parts = {"parts": [part.describe() for part in self.parts]} if self.parts else {}
        settings = {k: list(v) if isinstance(v, tuple) else v for k, v in self.chosen().items()}
        return {"model": self.kind, **settings, **parts}


def parse_recipe(name: str) -> Recipe:
    """`ease`; `ease+aspects`, a weighted hybrid; `cascade:ease,content`, a combinator."""
    kind, _, listed = name.strip().lower().partition(":")
    if "+" in kind and not listed:
        kind, listed = "weighted", kind.replace("+", ",")
    defaults = MODELS[kind].parts
    parts = listed.split(",") if listed else defaults
    if len(parts) != len(defaults) and kind != "weighted":
        raise InputError(f"The recommender {kind!r} takes {len(defaults)} parts, not {listed}.")
    return Recipe(kind, tuple(map(parse_recipe, parts)))
