"""Errors passed back through a hidden layer, the gradients that they give, and a step."""

from collections.abc import Sequence
from typing import Annotated

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import gradient_descent, linalg, networks
from mlexam.solvers.exact import Scalar, Vec, rows, vector

from ._answers import ask_each, bare, calc_each, numbered, tupled, unless
from ._two_layers import Hidden, Network, draw_network, forward, introduce

NO_SLOPE = ml.Slip("gate-ignored", "Multiply by the slope of the unit's activation too.")
RATES = [Rational(tenths, 10) for tenths in (1, 2, 5, 10, 20)]
SLOPES = {
    "linear": "With no activation, the slope is 1.",
    "relu": "ReLU has slope 1 where its input is positive, and 0 elsewhere.",
    "sigmoid": "A sigmoid whose output is $a$ has slope $a(1 - a)$.",
    "tanh": r"A $\tanh$ whose output is $a$ has slope $1 - a^2$.",
}


class Given(ml.Givens, frozen=True):
    """The step is for the weights into the hidden unit whose index is `unit`."""

    network: Network
    rate: Annotated[ml.Number, ml.positive]
    unit: int

    def check(self) -> None:
        ml.require(0 <= self.unit < len(self.network.W), "unit is the index of a row of W, from 0")


def draw(rng: ml.Rng, activation: Hidden, loss: networks.Loss) -> Given:
    net = draw_network(rng, activation, loss, outputs=2)
    _, h, output = forward(net)
    delta = networks.output_error(loss, net.output, output, net.y)
    sizes = [abs(e) for e in networks.hidden_error(activation, h, net.V, delta)]
    # A smaller step could be lost in the tolerance for rounding.
    rates = [r for r in RATES if r * max(sizes) * min(abs(x) for x in vector(net.x)) > 0.06]
    ml.require(rates, "a step that can be seen")
    return Given(net, rng.choice(rates[:2]), sizes.index(max(sizes)))


@ml.family(
    "backpropagation",
    "Backpropagation",
    draw,
    minutes=12,
    level=3,
    course="standard",
    calculator=True,
)
def pose(q: ml.Question, given: Given) -> None:
    net, rate, j = given.network, given.rate, given.unit
    x, V, y = net.x, net.V, net.y
    z, h, output = forward(net)
    introduce(q, net)
    values = {"z": z, "h": h, r"\hat{y}": output}
    found = ml.listed([f"${name} = {ml.tex(bare(v))}$" for name, v in values.items()])
    corner = " Take the slope of ReLU at 0 to be 0." * ("relu" in (net.hidden, net.output))
    q.show(
        f"The forward pass gives {found}.{corner} One step of gradient descent will update every "
        rf"parameter, with learning rate $\eta = {ml.tex(rate, True)}$."
    )
    printed_h, printed_output = ([ml.as_printed(a) for a in layer] for layer in (h, output))

    key, other = (
        networks.output_error(net.loss, net.output, a, y) for a in (output, printed_output)
    )
    names = numbered(r"\delta", len(y))
    prompt = rf"Find the output error ${tupled(names)} = \partial L / \partial u$."
    delta = ask_each(q, "output-error", prompt, key, names, points=2, also=[other])
    q.hint(r"Use the chain rule: $u$ changes $\hat{y}$, and $\hat{y}$ changes $L$.")
    advice = "The derivative has output minus target, in that order."
    q.slip("sign-flipped", bare(linalg.scale(-1, key)), advice, execution=True)
    gaps = ml.each_of("2 * ({} - {})" if net.loss == "squared" else "{} - {}", output, y)
    if net.loss == "cross-entropy":
        extra = linalg.elementwise(key, networks.slopes("sigmoid", output))
        q.slip("extra-slope", bare(extra), "The sigmoid's slope cancels against this loss's.")
        q.work(
            r"The loss has slope $(\hat{y} - y) / (\hat{y}(1 - \hat{y}))$ in an output, and the "
            r"sigmoid has slope $\hat{y}(1 - \hat{y})$. Their product is $\hat{y} - y$."
        )
    else:
        q.slip(NO_SLOPE, bare(unless(key, networks.output_error(net.loss, "linear", output, y))))
        slope = r"2(\hat{y} - y)" if net.loss == "squared" else r"\hat{y} - y"
        q.work(
            rf"The loss has slope ${slope}$ in an output. By the chain rule, multiply that by the "
            rf"slope of $\hat{{y}}$ in $u$. {SLOPES[net.output]}"
        )
        gaps = gated(net.output, gaps, output)
    calc_each(q, names, gaps, key)

    upper = networks.weight_gradient(delta, h)
    prompt = r"Find $\partial L / \partial V$, as a matrix of the same shape as $V$."
    q.ask("output-gradient", prompt, upper, points=2, standalone=True)
    q.hint("Ask how much an output's $u$ changes when one of its weights does.")
    advice = "The input that a weight of $V$ multiplies is $h$, and not $z$."
    q.slip("pre-activation", unless(upper, networks.weight_gradient(delta, z)), advice)
    q.work(
        "A weight's gradient is the error at its end times the value at its start. $V_{kj}$ "
        r"multiplies $h_j$ in $u_k$, so $\partial L / \partial V_{kj} = \delta_k h_j$."
    )
    q.calc(r"\frac{\partial L}{\partial V}", products(delta, h), decimals=True)

    key, other = (networks.hidden_error(net.hidden, a, V, delta) for a in (h, printed_h))
    names = numbered(r"\varepsilon", len(h))
    prompt = rf"Find the hidden error ${tupled(names)} = \partial L / \partial z$."
    error = ask_each(q, "hidden-error", prompt, key, names, points=3, also=[other])
    q.hint("Follow every path from a hidden unit to the loss, and then go through its activation.")
    q.slip(NO_SLOPE, bare(unless(key, networks.hidden_error("linear", h, V, delta))))
    advice = "A hidden unit feeds every output. Add up what comes back from each."
    one = networks.hidden_error(net.hidden, h, V[:1], delta[:1])
    q.slip("one-path", bare(unless(key, one)), advice)
    updated = [gradient_descent.step(v, g, rate) for v, g in zip(V, rows(upper), strict=True)]
    early = networks.hidden_error(net.hidden, h, updated, delta)
    advice = "Pass the error back through the old $V$. Update only when every gradient is known."
    q.slip("updated-weights", bare(unless(key, early)), advice)
    q.work(
        "Hidden unit $j$ reaches the loss through every output, so add the errors that come back "
        f"along column $j$ of $V$. Then multiply by its own slope. {SLOPES[net.hidden]}",
        r"$$\varepsilon_j = \left(\sum_k V_{kj} \delta_k\right) \frac{dh_j}{dz_j}$$",
    )
    returned = [ml.sum_of("{} * {}", column, delta) for column in linalg.columns(V)]
    calc_each(q, names, gated(net.hidden, returned, h), key)

    prompt = r"Find $\partial L / \partial W$, as a matrix of the same shape as $W$."
    lower = q.ask("hidden-gradient", prompt, networks.weight_gradient(error, x), points=2)
    q.hint("Ask how much a hidden unit's $z$ changes when one of its weights does.")
    if lower.rows == lower.cols:
        advice = "Row $j$ belongs to hidden unit $j$, and column $i$ to input $i$."
        q.slip("transposed", unless(lower, lower.T), advice, execution=True)
    q.work(r"$W_{ji}$ multiplies $x_i$ in $z_j$, so its gradient is $\varepsilon_j x_i$.")
    q.calc(r"\frac{\partial L}{\partial W}", products(error, x), decimals=True)

    old, slope_row = net.W[j], rows(lower)[j]
    key, names = (
        gradient_descent.step(old, slope_row, rate),
        [f"W_{{{j + 1}{i + 1}}}" for i in range(len(x))],
    )
    ask_each(q, "step", f"Find ${tupled(names)}$ after the step.", key, names)
    q.hint("The gradient points uphill.")
    advice = "You added the gradient, which climbs. Subtract it to descend."
    q.slip("ascent", bare(gradient_descent.step(old, linalg.scale(-1, slope_row), rate)), advice)
    q.work(r"Subtract $\eta$ times its gradient from each weight.")
    calc_each(q, names, ml.each_of("{} - {} * {}", old, rate, slope_row), key)


def gated(activation: networks.Activation, terms: list[ml.Terms], a: Vec) -> list[ml.Terms]:
    """Each of the terms, times the slope of its unit."""
    match activation:
        case "sigmoid":
            return ml.each_of("{} * {} * (1 - {})", terms, a, a)
        case "tanh":
            return ml.each_of("{} * (1 - {}^2)", terms, a)
    return ml.each_of("{} * {}", terms, networks.slopes(activation, a))


def products(error: Vec, inputs: Sequence[Scalar]) -> list[ml.Terms]:
    return [ml.Terms("{} * {}", delta, a) for delta in error for a in inputs]
