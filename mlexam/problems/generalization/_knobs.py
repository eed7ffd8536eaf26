"""The settings that make a model more or less flexible, and the remedies for a poor fit."""

from typing import Literal, NamedTuple

import mlexam.authoring as ml

Fit = Literal["underfits", "overfits"]


class Remedy(ml.Givens, frozen=True):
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
                r"Raise $\lambda$.", "overfits", "A stronger penalty makes the fit less flexible."
            ),
            Remedy(
                "Add features that are pure noise.",
                None,
                "Features of pure noise tell the model nothing.",
            ),
        ),
    ),
)
