"""A pair of error curves: their random shapes, and their figure."""

from itertools import accumulate

import mlexam.authoring as ml


def draw_errors(rng: ml.Rng, best: int, floor: int) -> tuple[list[int], list[int]]:
    """Training errors that fall to `floor`, and validation errors that rise after `best`."""
    drops = [rng.integer(5, 8) if i < best else rng.integer(1, 3) for i in range(6)]
    training = list(accumulate(reversed(drops), initial=floor))[::-1]
    gap = rng.integer(3, 4)
    validation = [error + gap for error in training[:best]] + [training[best] + gap + 1]
    for _ in range(best, 6):
        validation.append(validation[-1] + rng.integer(4, 7))
    return training, validation


def picture(axis: str, settings: list[int], curves: dict[str, list[int]]) -> ml.Figure:
    a, b = (sorted(zip(settings, curves[name], strict=True)) for name in "AB")
    settings, step = sorted(settings), 5 if axis == "λ" else 1
    margin = (settings[1] - settings[0]) / 3  # keeps the first marker off the axis's numbers
    read = [ml.listed([str(error) for _, error in curve]) for curve in (a, b)]
    alt = (
        f"Error against {axis}. At {ml.listed(list(map(str, settings)))}, curve A has errors "
        f"{read[0]}, and curve B has {read[1]}."
    )
    across = ml.plots.axis(settings[0] - margin, settings[-1] + margin, axis, step)
    up = ml.plots.axis(0, max(*curves["A"], *curves["B"]) + 4, "mean squared error")
    lines = ml.plots.path(a, "solid", "A"), ml.plots.path(b, "dashed", "B")
    marks = ml.plots.scatter(a, "dot"), ml.plots.scatter(b, "square")
    return ml.plots.figure(alt, ml.plots.axes(across, up, *lines, *marks))
