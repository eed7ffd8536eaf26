"""Read training and validation error against a setting, and diagnose under- or overfitting."""

import re
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    label,
    letters,
    listed,
    plots,
    select,
)
from mlexam.problems import needs
from mlexam.records.figures import Figure
from mlexam.solvers.exact import argmin

ON_TRAINING = Slip(
    "on-training",
    "That has the least training error, which always favours the most flexible model.",
)
REVERSED = Slip("reversed", "That would treat the opposite problem.")

Fit = Literal["underfits", "overfits"]


class Remedy(Givens, frozen=True):
    """`cures` is None for a change that helps with neither."""

    text: str
    cures: Fit | None
    why: str


class Knob(NamedTuple):
    """`settings` run from the least flexible model to the most. The first two remedies turn it."""

    story: str
    name: str
    axis: str
    settings: range
    remedies: tuple[Remedy, ...]


USELESS = (
    Remedy(
        "Discard half the training examples at random.",
        None,
        "Less training data helps with neither problem.",
    ),
    Remedy(
        "Measure the error on a larger validation set.",
        None,
        "A larger validation set measures the same model more precisely.",
    ),
)
KNOBS = (
    Knob(
        "Polynomials of several degrees are fitted by least squares to predict {}.",
        "degree",
        "degree",
        range(1, 8),
        (
            Remedy("Raise the degree.", "underfits", "A higher degree is more flexible."),
            Remedy("Lower the degree.", "overfits", "A lower degree is less flexible."),
            Remedy(
                "Add a small penalty on the size of the weights.",
                "overfits",
                "A penalty makes the fit less flexible.",
            ),
            Remedy(
                "Collect many more training examples.",
                "overfits",
                "More data makes noise harder to fit, but adds no flexibility.",
            ),
        ),
    ),
    Knob(
        "Nearest-neighbour regression is used to predict {}, with several numbers of "
        "neighbours, $k$.",
        "$k$",
        "k",
        range(13, 0, -2),
        (
            Remedy("Lower $k$.", "underfits", "A smaller $k$ follows finer patterns."),
            Remedy("Raise $k$.", "overfits", "A larger $k$ makes the fit smoother."),
            Remedy(
                "Multiply every feature by 10.",
                None,
                "Scaling all features alike leaves the neighbours as they are.",
            ),
        ),
    ),
    Knob(
        "A linear model with many features predicts {}. It is fitted with a penalty of strength "
        r"$\lambda$ on its squared weights.",
        r"$\lambda$",
        "λ",
        range(30, -1, -5),
        (
            Remedy(
                r"Lower $\lambda$.",
                "underfits",
                "A weaker penalty lets the weights follow the data.",
            ),
            Remedy(
                r"Raise $\lambda$.",
                "overfits",
                "A stronger penalty makes the fit less flexible.",
            ),
            Remedy(
                "Add features that are pure noise.",
                None,
                "Features of pure noise tell the model nothing.",
            ),
        ),
    ),
)
TARGETS = ("house prices", "crop yields", "journey times", "a town's water use")


class Given(Givens, frozen=True):
    """The three lists run from the least flexible model to the most, and `probe` indexes them."""

    story: str
    name: str
    axis: str
    settings: list[needs.ReadOff]
    training: list[needs.ReadOff]
    validation: list[needs.ReadOff]
    training_curve: Literal["A", "B"]
    probe: int
    remedies: list[Remedy]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("settings training validation", 3, needs.FITS_A_PAGE)
        need.within("settings", 0, 60)
        need.within("training", 0)
        need(
            self.name == "degree" or re.fullmatch(r"\$.+\$", self.name),
            "name is degree, or $a symbol$",
        )
        rising = self.name == "degree" or self.settings[0] < self.settings[1]
        rising = rising and self.axis not in ("k", "λ")
        ordered = sorted(set(self.settings), reverse=not rising)
        need(self.settings == ordered, "settings run from the least flexible model to the most")
        need(all(a > b for a, b in pairwise(self.training)), "training keeps falling")
        gaps = [v - t for v, t in zip(self.validation, self.training, strict=True)]
        best = argmin(self.validation)
        need(
            min(gaps) > 0 < best < len(gaps) - 1,
            "validation is above training, and falls, then rises",
        )
        need.index("probe", len(gaps))
        overfits = self.probe > best
        is_clear = self.probe != best and overfits == (gaps[self.probe] > gaps[best])
        need(
            is_clear,
            "probe is before the best setting with the curves no further apart than there, "
            "or after it with them further apart",
        )
        need.length("remedies", 2, 8)
        cures = {r.cures == ("overfits" if overfits else "underfits") for r in self.remedies}
        need(len(cures) == 2, "remedies has one that helps at probe, and one that does not")


def draw(rng: Rng) -> Given:
    knob, best = rng.choice(KNOBS), rng.integer(2, 4)
    # One neighbour is the training example itself, so its training error is zero.
    floor = 0 if knob.axis == "k" else rng.integer(1, 3)
    drops = [rng.integer(5, 8) if i < best else rng.integer(1, 3) for i in range(6)]
    training = list(accumulate(reversed(drops), initial=floor))[::-1]
    gap = rng.integer(3, 4)
    validation = [error + gap for error in training[:best]] + [training[best] + gap + 1]
    for _ in range(best, 6):
        validation.append(validation[-1] + rng.integer(4, 7))
    probe = rng.choice(rng.choice([range(best - 1), range(best + 2, 7)]))
    remedies = rng.shuffled([*knob.remedies[:2], *rng.sample([*knob.remedies[2:], *USELESS], 2)])
    story = knob.story.format(rng.choice(TARGETS))
    curve: Literal["A", "B"] = "A" if rng.chance(50) else "B"
    return Given(
        story,
        knob.name,
        knob.axis,
        list(knob.settings),
        training,
        validation,
        curve,
        probe,
        remedies,
    )


def pose(q: Question, given: Given) -> None:
    settings, name, probe = given.settings, given.name, given.probe
    other = "B" if given.training_curve == "A" else "A"
    curves = dict(sorted({given.training_curve: given.training, other: given.validation}.items()))
    q.show(
        f"{given.story} One curve shows the error on the training set. The other shows it on a "
        "validation set: examples that were kept out of the fitting.",
        picture(given, curves),
    )
    training = q.ask(
        "training",
        "Which curve shows the training error?",
        str(given.training_curve),
        kind=label(["A", "B"]),
        hint="Think what each error does as the model becomes more flexible.",
        work=lambda key: [
            f"The model is most flexible where {at(given, -1)}. Training error keeps falling "
            "towards that "
            f"end, as curve {key} does. Validation error is higher, and turns up again."
        ],
    )

    chosen = argmin(curves["B" if training == "A" else "A"])
    q.ask(
        "best",
        f"Which {'degree' if name == 'degree' else f'value of {name}'} should be chosen?",
        settings[chosen],
        hint="The aim is to predict well on examples that the model has not seen.",
        slips={ON_TRAINING: settings[argmin(curves[training])]},
        work=lambda key: [
            f"Choose the least validation error. Curve {other} is lowest where {at(given, chosen)}."
        ],
        standalone=True,
    )

    fits: list[Fit] = ["underfits", "overfits"]
    fit = q.ask(
        "diagnosis",
        f"Does the model underfit or overfit where {at(given, probe)}?",
        fits[probe > argmin(given.validation)],
        kind=label(fits, ["underfit", "overfit"]),
        hint="Look at the size of the training error there, and at the gap between the curves.",
        work=lambda key: [
            f"The training error is {given.training[probe]} and the validation error is "
            f"{given.validation[probe]}. "
            + (
                "The wide gap shows that the model has fitted the noise in its training set."
                if key == "overfits"
                else "Both are high and they are close, so the model is too rigid to fit even its "
                "training set."
            )
        ],
    )

    remedies = given.remedies
    q.ask(
        "remedies",
        f"Where {at(given, probe)}, which changes should clearly lower the error on new examples?",
        {r.text for r in remedies if r.cures == fit},
        kind=select([r.text for r in remedies]),
        hint="Decide whether the model needs to follow its training data more closely or less.",
        slips={REVERSED: {r.text for r in remedies if r.cures not in (fit, None)}},
        work=lambda key: [
            f"A model that {fit} needs to follow its training examples "
            f"{'less' if fit == 'overfits' else 'more'} closely.",
            *(
                f"**{letter} is {'right' if r.cures == fit else 'wrong'}.** {r.why}"
                for letter, r in zip(letters(remedies), remedies, strict=True)
            ),
        ],
    )


def at(given: Given, index: int) -> str:
    value = given.settings[index]
    return f"the degree is {value}" if given.name == "degree" else f"{given.name[:-1]} = {value}$"


def picture(given: Given, curves: dict[str, list[int]]) -> Figure:
    points = {name: sorted(zip(given.settings, e, strict=True)) for name, e in curves.items()}
    settings, a, b = sorted(given.settings), points["A"], points["B"]
    margin = (settings[1] - settings[0]) / 3  # keeps the first marker off the axis's numbers
    read = [listed([str(error) for _, error in curve]) for curve in (a, b)]
    return plots.figure(
        f"Error against {given.axis}. At {listed(list(map(str, settings)))}, curve A has errors "
        f"{read[0]}, and curve B has {read[1]}.",
        plots.axes(
            plots.axis(
                settings[0] - margin,
                settings[-1] + margin,
                given.axis,
                5 if given.axis == "λ" else 1,
            ),
            plots.axis(0, max(given.validation) + 4, "mean squared error"),
            plots.path(a, "solid", "A"),
            plots.path(b, "dashed", "B"),
            plots.scatter(a, "dot"),
            plots.scatter(b, "square"),
        ),
    )


FAMILY = Family(
    id="error-curves",
    title="Training and validation error",
    topic="generalization",
    courses=("foundations", "applied"),
    minutes=4,
    level=1,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
