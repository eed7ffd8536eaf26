"""Train the glyph classifier, on the project's own pen alone. It takes about five minutes.

python tools/train_glyphs.py
"""

from random import Random

import cv2
import numpy as np
from sklearn.neural_network import MLPClassifier

from mlexam.scanner import classifier
from mlexam.scanner.classifier import CLASSES, OTHER, STROKE
from mlexam.scanner.pen import Strokes, bounds, inked, moved, traced
from mlexam.scanner.shapes import SHAPES

SAMPLES = 200_000
DIGITS = "0123456789"
BARE = [shape for shape in SHAPES["1"] if "|" not in shape]
WAYS = SHAPES | {
    "1": [shape for shape in SHAPES["1"] if shape not in BARE],
    STROKE: [*BARE, *SHAPES["/"]],
}


def written(sign: str, rng: Random) -> Strokes:
    """A sign in an untidy hand: bent, leaning, and with strokes that miss each other or hook."""
    strokes = traced(rng.choice(WAYS[sign]), rng, wobble=rng.uniform(1.5, 5.5))
    for index, stroke in enumerate(strokes):
        if rng.random() < 0.15:
            stroke = stroke + np.array([rng.gauss(0, 4), rng.gauss(0, 4)])
        if rng.random() < 0.15:
            stroke = np.vstack([stroke[0] + (rng.gauss(0, 6), rng.gauss(0, 6)), stroke])
        if rng.random() < 0.15:
            stroke = np.vstack([stroke, stroke[-1] + (rng.gauss(0, 6), rng.gauss(0, 6))])
        strokes[index] = stroke
    if rng.random() < 0.2:
        strokes[0] = strokes[0][rng.randint(0, len(strokes[0]) // 5) :]
    if rng.random() < 0.15:  # the pen goes back over a stretch of its line
        stroke = rng.choice(strokes)
        start = rng.randrange(len(stroke) - 3)
        strokes.append(stroke[start : start + 12] + np.array([rng.gauss(0, 5), rng.gauss(0, 3)]))
    # One end of the sign grows at the other's expense, so loops and flags come in all sizes.
    swell = np.array([rng.gauss(0, 4), rng.gauss(0, 7)])
    strokes = [s + swell * np.sin(np.pi * s / (60, 100)) for s in strokes]
    waves = np.array([[rng.gauss(0, 0.03) for _ in "xy"] for _ in range(2)])
    phases = np.array([rng.uniform(0, 7) for _ in "xy"])
    lean = [[rng.lognormvariate(0, 0.24), rng.gauss(0, 0.12)], [rng.gauss(-0.14, 0.22), 1]]
    sway = rng.uniform(0, 8)
    return [(s + sway * np.sin(s @ waves + phases)) @ np.array(lean) for s in strokes]


def struck(strokes: Strokes, rng: Random) -> Strokes:
    left, top, right, bottom = bounds(strokes)
    left, right = left - rng.uniform(8, 25), right + rng.uniform(8, 25)
    level = [rng.uniform(30, 70) for _ in range(2)]
    zigzag = [
        f"{(left, right)[n % 2]},{rng.uniform(top, bottom)}" for n in range(rng.randint(4, 9))
    ]
    upright = [f"{x},{(top, bottom)[n % 2]}" for n, x in enumerate(np.linspace(left, right, 6))]
    ways = [
        f"{left},{level[0]} {right},{level[1]}",
        f"{left},35 {right},32|{left},65 {right},62",
        f"{left},{bottom} {right},{top}",
        f"{left},{top} {right},{bottom}|{left},{bottom} {right},{top}",
        " ".join(zigzag),
        " ".join(upright),
    ]
    return strokes + traced(rng.choice(ways), rng, wobble=6)


def no_digit(rng: Random) -> Strokes:
    """Another sign, or a digit that is crossed out, written over or joined to the next."""
    one, other = rng.sample(DIGITS + STROKE, 2)
    first, second = written(one, rng), written(other, rng)
    joined = first + moved(second, bounds(first)[2] - bounds(second)[0] - rng.uniform(0, 12), 0)
    sort = rng.choices(["sign", "struck", "over", "joined", "both"], [2, 4, 1.5, 3, 1])[0]
    if sort == "sign":
        return written(rng.choice("+*%√√ex"), rng)
    if sort == "over" and STROKE not in (one, other):
        return first + moved(second, rng.gauss(0, 6), rng.gauss(0, 6))
    if sort == "joined":
        return joined
    # A 1 or a 7 with a line through it can be a crossed 7.
    return struck(joined if sort == "both" or one in "17" else first, rng)


def pictured(strokes: Strokes, rng: Random) -> np.ndarray:
    left, top, right, bottom = bounds(strokes)
    scale = rng.uniform(20, 44) / max(bottom - top, 60)
    size = (round((right - left) * scale) + 12, round((bottom - top) * scale) + 12)
    placed = moved(strokes, 6 - left * scale, 6 - top * scale, scale)
    picture = inked(placed, size, nib=rng.uniform(1.2, 3.8))
    return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.6, 1.3))


def main() -> None:
    rng = Random(0)
    signs = rng.choices(CLASSES + OTHER * 3, k=SAMPLES)
    glyphs = (no_digit(rng) if sign == OTHER else written(sign, rng) for sign in signs)
    features = np.array([classifier.features(pictured(glyph, rng)) for glyph in glyphs])
    network = MLPClassifier((192, 96), alpha=0.08, batch_size=256, random_state=0)
    for rate in np.geomspace(2e-3, 5e-5, 4):
        network.set_params(learning_rate_init=rate, max_iter=5, warm_start=True)
        network.fit(features, [CLASSES.index(sign) for sign in signs])
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    np.savez_compressed(
        classifier.WEIGHTS, *(a.astype(np.float16) for pair in layers for a in pair)
    )
    print(f"Wrote {classifier.WEIGHTS}, with a loss of {network.loss_:.3f}.")


if __name__ == "__main__":
    main()
