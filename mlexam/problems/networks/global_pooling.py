"""Pool a filter's responses into one number, and train the filter through the pooling."""

from typing import Annotated, Literal

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import global_pooling, gradient_descent, linalg
from mlexam.solvers.exact import argmax

from ._answers import ask_each, bare, calc_each, numbered, tupled, unless

STORIES = (
    "A network scores a short recording $x$ from a vibration sensor.",
    "A network scores a stretch $x$ of a heartbeat trace.",
    "A network scores a run $x$ of daily changes in a river's level.",
    "A network scores a row $x$ of readings from a scanner.",
)
NAMES = {"max": "maximum", "min": "minimum", "mean": "mean"}


class Detector(ml.Givens, frozen=True):
    """The pooled values of a filter that responds 0 or 1. `matches` gives the mean."""

    windows: Annotated[int, ml.within(3, 100)]
    maximum: Annotated[int, ml.among(0, 1)]
    minimum: Annotated[int, ml.among(0, 1)]
    matches: int
    order: Annotated[list[int], ml.order(6)]

    def check(self) -> None:
        what = "detector.matches is 2 or more, and below detector.windows"
        ml.require(2 <= self.matches < self.windows, what)


class Given(ml.Givens, frozen=True):
    """With no detector, the meaning of the pooled values is not asked."""

    story: str
    x: Annotated[ml.Numbers, ml.length(2, ml.FITS_A_PAGE)]
    w: Annotated[ml.Numbers, ml.length(1, 7)]
    bias: ml.Number
    pooling: Literal["max", "min", "mean"]
    target: ml.Number
    rate: Annotated[Rational, ml.positive]
    detector: Detector | None = None

    def check(self) -> None:
        ml.require(len(self.w) < len(self.x), "w is shorter than x")
        z = global_pooling.responses(self.x, self.w)
        slopes = ml.maybe(lambda: global_pooling.slopes(self.pooling, z))
        ml.require(slopes is not None, f"x has no tie for the {NAMES[self.pooling]} response")


def draw(rng: ml.Rng, pooling: Literal["max", "min", "mean"]) -> Given:
    w = rng.sample([-2, -1, 1, 2, 3], rng.integer(2, 3))
    x, bias = rng.integers(len(w) + 3, -2, 4), rng.nonzero(-2, 2)
    p = Rational(global_pooling.pool(pooling, global_pooling.responses(x, w, bias)))
    ml.require(p.q <= 2, "a tidy pooled value")
    aim = Rational(p - rng.choice([-4, -3, -2, 2, 3, 4]))
    target = int(aim) if aim.q == 1 else aim
    rate = Rational(1, rng.choice([10, 20]))
    n, (most, least) = rng.choice([5, 8, 10, 20]), rng.integers(2, 0, 1)
    detector = Detector(n, most, least, rng.integer(2, n - 1), rng.shuffled(range(6)))
    return Given(rng.choice(STORIES), [*x], [*w], bias, pooling, target, rate, detector)


@ml.family("global-pooling", "Global pooling", draw, minutes=8, level=2, course="standard")
def pose(q: ml.Question, given: Given) -> None:
    x, w, b, pooling, y = given.x, given.w, given.bias, given.pooling, given.target
    ws, n, name = numbered("w", len(w)), len(x) - len(w) + 1, NAMES[pooling]
    q.show(
        f"{given.story} The filter $w$ slides along $x$ from the left, with stride 1 and no "
        "padding, and is not flipped. At place $i$, its response $z_i$ is its dot product with "
        f"the window of $x$ under it, plus the bias $b = {ml.tex(b)}$. There is no activation. "
        f"The score $p$ is the **{name}** of all the responses.",
        f"$$x = {ml.tex(x)}$$",
        f"$$w = {ml.tex(w)}$$",
    )

    key, zs = global_pooling.responses(x, w, b), numbered("z", n)
    z = ask_each(q, "responses", "Find the responses, from left to right.", key, zs, points=2)
    q.hint("Lay the filter on the input, multiply the entries that meet, and add. Then move it.")
    flipped = global_pooling.responses(x, w[::-1], b)
    q.require(ml.maybe(lambda: global_pooling.slopes(pooling, flipped)), "no tie after a slip")
    q.slip("flipped", unless(key, flipped), "This filter is not flipped.", execution=True)
    unbiased = unless(key, global_pooling.responses(x, w))
    q.slip("no-bias", unbiased, "Add the bias to every response.", execution=True)
    windows = [x[i : i + len(w)] for i in range(n)]
    q.work(f"The filter fits in {n} places, and uses the same weights at each.")
    calc_each(q, zs, [ml.Terms("{} + {}", ml.sum_of("{} * {}", w, u), b) for u in windows], key)

    score = global_pooling.pool(pooling, z)
    p = q.ask("pooled", "Find the score $p$.", score)
    q.hint("Global pooling turns all the responses into one number, and has no weights.")
    if pooling == "mean":
        q.slip("summed", unless(score, n * score), "A mean divides by the number of responses.")
        q.calc("p", ml.mean_of("{}", z), decimals=True)
    else:
        by_size = (max if pooling == "max" else min)(z, key=abs)
        q.slip("by-size", unless(score, by_size), "Compare the responses with their signs.")
        q.calc("p", f"{pooling}({', '.join(['{}'] * n)})", *z, decimals=True)

    slopes = global_pooling.slopes(pooling, z)
    pooled_window = global_pooling.filter_gradient(x, slopes)
    key = linalg.scale(p - y, pooled_window)
    q.require(sum(g != 0 for g in key) >= 2, "a gradient that moves two weights")
    prompt = (
        rf"The target is $y = {ml.tex(y)}$, and the loss is $L = \frac{{1}}{{2}} (p - y)^2$. Find "
        "the gradient of $L$ with respect to the filter's weights."
    )
    partials = [rf"\partial L / \partial {symbol}" for symbol in ws]
    gradient = ask_each(q, "gradient", prompt, key, partials, points=2)
    q.hint("Ask how $p$ changes when each response is nudged, and what each weight multiplied.")
    summed = global_pooling.filter_gradient(x, [p - y] * n)
    if pooling == "mean":
        q.slip("summed", bare(unless(key, summed)), f"Each response gets $1/{n}$ of the error.")
        route = rf"A mean has $\partial p / \partial z_i = 1/{n}$, so every window counts equally."
        met = [ml.mean_of("{}", column) for column in zip(*windows, strict=True)]
    else:
        advice = f"Only the window that gave the {name} gets any gradient."
        q.slip("every-window", bare(unless(key, summed)), advice)
        i = argmax(slopes)
        route = (
            rf"The {name} is $z_{{{i + 1}}}$, so $\partial p / \partial z_i$ is 1 there. It is 0 "
            "elsewhere, since nudging another response leaves $p$ as it is. So only the window "
            f"${ml.tex(windows[i])}$ counts."
        )
        met = [ml.Terms("{}", value) for value in windows[i]]
    advice = r"That is $\partial p / \partial w$. Multiply it by $\partial L / \partial p$."
    q.slip("no-error", bare(unless(key, pooled_window)), advice)
    advice = r"$\partial L / \partial p$ is $p - y$, and not $y - p$."
    q.slip("sign", bare(unless(key, linalg.scale(-1, key))), advice, execution=True)
    q.work(
        r"The loss has $\partial L / \partial p = p - y$, and in window $i$ the weight $w_j$ "
        r"multiplies $x_{i+j-1}$. The chain rule adds up the paths through all the responses.",
        r"$$\frac{\partial L}{\partial w_j} = (p - y) \sum_i \frac{\partial p}{\partial z_i} "
        r"x_{i+j-1}$$",
        route,
    )
    calc_each(q, partials, ml.each_of("({} - {}) * {}", p, y, met), key)

    key = gradient_descent.step(w, gradient, given.rate)
    prompt = (
        rf"Take one step of gradient descent on $w$, with the learning rate $\eta = "
        f"{ml.exactly(given.rate)}$. Find the new ${tupled(ws)}$."
    )
    ask_each(q, "step", prompt, key, ws, standalone=True)
    q.hint("Move each weight against its own derivative.")
    uphill = gradient_descent.step(w, linalg.scale(-1, gradient), given.rate)
    q.slip("ascent", bare(unless(key, uphill)), "Descent subtracts the gradient.")
    q.work(r"The step is $w \leftarrow w - \eta \, \partial L / \partial w$.")
    calc_each(q, ws, ml.each_of("{} - {} * {}", w, given.rate, gradient), key)
    if given.detector:
        detecting(q, given.detector)


def detecting(q: ml.Question, given: Detector) -> None:
    n, k = given.windows, given.matches
    mean = ml.tex(Rational(k, n))
    entries = [f"The maximum is {given.maximum}.", f"The minimum is {given.minimum}."]
    texts = ["No window matches.", "At least one window matches."]
    texts += ["At least one window does not match.", "Every window matches."]
    texts += [f"Exactly {k} windows match.", f"The first {k} windows match, and no others."]
    prompt = (
        "Another filter responds 1 where a window matches its pattern, and 0 elsewhere. It is run "
        f"on three separate inputs, each with {n} windows, and pooled in three different ways. "
        "For each result, choose the statement that says the same thing, no more and no less."
    )
    kind = ml.matching([*entries, f"The mean is ${mean}$."], [texts[i] for i in given.order])
    key = [texts[given.maximum], texts[2 + given.minimum], texts[4]]
    q.ask("meaning", prompt, key, kind=kind, points=2)
    q.hint("Write down a few lists of 0s and 1s, and see which of them give each result.")
    advice = "One match makes the maximum 1, but it takes every window to make the minimum 1."
    q.slip("swapped", [texts[2 + given.maximum], texts[given.minimum], texts[4]], advice)
    q.slip("places-kept", [*key[:2], texts[5]], "Pooling forgets where the matches were.")
    q.work(
        "A single 1 makes the maximum 1, so it is 0 only if no window matches. A single 0 makes "
        "the minimum 0, so it is 1 only if every window matches. The mean is the share of windows "
        rf"that match, which gives ${mean} \times {n} = {k}$ of them. It does not say which ones."
    )
