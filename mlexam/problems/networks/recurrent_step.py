"""Write a recurrent cell with one matrix or with two, run it, and count its parameters."""

from typing import Annotated, Literal

from sympy import Matrix

import mlexam.authoring as ml
from mlexam.solvers import networks, recurrent
from mlexam.solvers.exact import Vec, matrix, rows, vector

from ._answers import ask_each, bare, calc_each, numbered, unless

Form = Literal["join", "split"]
Activation = Literal["relu", "linear"]
STORIES = (
    "A recurrent network forecasts a shop's demand from daily figures.",
    "A recurrent network scores a phrase, one word at a time.",
    "A recurrent network estimates a machine's wear from hourly readings.",
    "A recurrent network tracks a runner's effort from a watch's sensors.",
)
ORDER = ml.Slip("other-order", "The columns of $M$ come in the order of the joined vector.")
NO_BIAS = ml.Slip("no-bias", "Add the bias as well.", execution=True)
NO_RELU = ml.Slip("no-relu", "Apply ReLU at every step, so that no state has a negative entry.")
NO_MEMORY = ml.Slip("no-memory", "The state before the step counts too, through $W$.")


class Given(ml.Givens, frozen=True):
    """`larger` has the sizes of the counted network's state, input, output and sequence."""

    story: str
    W: Annotated[list[ml.Numbers], ml.length(1, 4), ml.columns("W")]
    U: Annotated[list[ml.Numbers], ml.length("W")]
    b: Annotated[ml.Numbers, ml.length("W")]
    V: Annotated[list[ml.Numbers], ml.length(1, 4), ml.columns("W")]
    c: Annotated[ml.Numbers, ml.length("V")]
    start: Annotated[ml.Numbers, ml.length("W")]
    inputs: Annotated[list[ml.Numbers], ml.length(2, 8)]
    activation: Activation
    form: Form
    state_first: bool
    larger: Annotated[list[int], ml.length(4), ml.positive]

    def check(self) -> None:
        d = len(self.U[0])
        ml.require(1 <= d <= 4 and {*map(len, self.U)} == {d}, "U has 1 to 4 columns in every row")
        ml.require({*map(len, self.inputs)} == {d}, "inputs have an entry for each column of U")


def draw(rng: ml.Rng, form: Form, activation: Activation) -> Given:
    d, steps = rng.choice([(2, 2), (2, 3), (3, 2)])
    W, U = ([rng.sample([-2, -1, 1, 2], n) for _ in range(2)] for n in (2, d))
    b, v, start = ([rng.nonzero(-2, 2), rng.nonzero(low, 2)] for low in (-2, -2, 0))
    inputs = [rng.integers(d, -1, 2) for _ in range(steps)]
    ml.require(all(map(any, inputs)), "inputs that are not all zeros")
    larger = [rng.integer(4, 12), rng.integer(13, 20), rng.integer(2, 3), rng.choice([25, 30, 50])]
    c, start = [rng.nonzero(-3, 3)], [abs(h) for h in start]
    story, first = rng.choice(STORIES), rng.chance(50)
    return Given(story, [*W], [*U], b, [v], c, start, [*inputs], activation, form, first, larger)


@ml.family("recurrent-step", "A recurrent cell", draw, minutes=9, level=2, course="standard")
def pose(q: ml.Question, given: Given) -> None:
    f, b, inputs, last = given.activation, given.b, given.inputs, len(given.inputs)
    W, U = rewriting(q, given)

    h = vector(given.start)
    for name, done, xs in (("first", 0, inputs[:1]), ("last", 1, inputs[1:])):
        steps, t = recurrent.run(f, W, U, b, h, xs), done + len(xs)
        key, symbols = steps[-1].state, [f"h_{{{t},{j}}}" for j in range(1, len(b) + 1)]
        q.require(any(key) and all(abs(z) <= 20 for s in steps for z in s.sums), "small states")
        slips = {
            NO_BIAS: recurrent.run(f, W, U, [0] * len(b), h, xs),
            NO_RELU: recurrent.run("linear", W, U, b, h, xs),
            NO_MEMORY: recurrent.run(f, [[0] * len(b)] * len(b), U, b, h, xs),
        }
        working = stepping(given, W, U, [h, *(step.state for step in steps)], steps, done)
        prompt = f"Run the cell to the end, and find $h_{t}$." if done else "Find the state $h_1$."
        possible = ml.nonnegative if f == "relu" else None
        h = ask_each(q, name, prompt, key, symbols, points=2, possible=possible)
        q.hint("Each step takes the latest state and the next input, with the same weights.")
        for slip, wrong in slips.items():
            q.slip(slip, bare(unless(key, wrong[-1].state)))
        q.work(working)
    if f == "relu":
        whole = recurrent.run(f, W, U, b, given.start, inputs)
        q.require(any(z < 0 for step in whole for z in step.sums), "work for ReLU to do")

    key, ys = networks.affine(given.V, given.c, h), numbered("y", len(given.c))
    prompt = (
        f"The output is $y = V h_{last} + c$, with no activation, where $V = "
        f"{ml.tex(matrix(given.V))}$ and $c = {ml.tex(bare(given.c))}$. Find $y$."
    )
    ask_each(q, "output", prompt, key, ys, standalone=True)
    q.hint("The output layer reads the last state alone.")
    q.slip(NO_BIAS, bare(unless(key, networks.affine(given.V, [0] * len(ys), h))))
    q.work("The last state holds all that the network remembers of the sequence.")
    sums = [ml.sum_of("{} * {}", row, h) for row in given.V]
    calc_each(q, ys, ml.each_of("{} + {}", sums, given.c), key)

    n, d, k, length = given.larger
    cell, head = recurrent.parameters(n, d, k)
    prompt = (
        f"Another network of this form has a state of size {n}, inputs of size {d}, and an output "
        f"$y = Vh + c$ of size {k}. It reads a sequence of length {length}. How many weights and "
        "biases has it in all? The starting state is fixed, and does not count."
    )
    q.ask("parameters", prompt, cell + head)
    q.hint("Write down the shape of each matrix and of each bias.")
    unrolled = unless(cell + head, length * cell + head)
    q.slip("unshared", unrolled, "Every step uses the same weights, so count them once.")
    q.slip("biases-uncounted", cell + head - n - k, "Count $b$ and $c$ too.", execution=True)
    q.slip("cell-alone", cell, "Count the output layer too.", execution=True)
    q.work(
        rf"$M$ is ${n} \times {n + d}$, and has just the entries of $W$ and $U$. Then come $b$, "
        "$V$ and $c$. Every step shares them, so the length of the sequence plays no part."
    )
    q.calc(r"\text{parameters}", "{} * ({} + {}) + {} + {} * {} + {}", n, n, d, n, k, n, k)


def rewriting(q: ml.Question, given: Given) -> tuple[Matrix, Matrix]:
    """Show the cell in one form and ask for the other. Returns W and U as the answers have them."""
    W, U, first = matrix(given.W), matrix(given.U), given.state_first
    M, order = recurrent.join(W, U, state_first=first), 1 if first else -1
    column = ml.bmatrix([["h_{t-1}"], ["x_t"]][::order])
    f = r"\text{ReLU}\left(%s\right)" if given.activation == "relu" else "%s"
    two, one = (f"$$h_t = {f % z}$$" for z in ("W h_{t-1} + U x_t + b", f"M {column} + b"))
    shown = (
        f"W = {ml.tex(W)} \\quad U = {ml.tex(U)}" if given.form == "join" else f"M = {ml.tex(M)}"
    )
    relu = r"$\text{ReLU}(z) = \max(0, z)$ acts on each entry."
    xs = [f"$x_{t} = {ml.tex(bare(x))}$" for t, x in enumerate(given.inputs, 1)]
    q.show(
        f"{given.story} At step $t$, its cell turns the state $h_{{t-1}}$ and the input $x_t$ "
        "into a new state.",
        two if given.form == "join" else one,
        rf"$${shown} \quad b = {ml.tex(Matrix(given.b))}$$",
        f"{relu if given.activation == 'relu' else 'There is no activation.'} Vectors are columns, "
        f"and $h_{{t,j}}$ is entry $j$ of $h_t$. The cell starts from $h_0 = "
        f"{ml.tex(bare(given.start))}$, and reads {ml.listed(xs)}.",
    )
    hint = "Ask which entry of the joined vector each column of $M$ multiplies."
    why = (
        "Each column of $M$ multiplies one entry of the joined vector. The "
        f"{'state' if first else 'input'} is on top, so its weights are on the left."
    )
    blocks = ml.bmatrix([["W", "U"][::order]])
    if given.form == "join":
        q.show("The same cell can be written with one matrix, by joining the two vectors.", one)
        answer = q.ask("joined", "Find $M$.", M, points=2)
        q.hint(hint)
        q.slip(ORDER, unless(M, recurrent.join(W, U, state_first=not first)))
        q.work(why, f"$$M = {blocks} = {ml.tex(M)}$$")
        return recurrent.split(answer, state_first=first)
    q.show("The same cell can be written with a matrix for each of the two vectors.", two)
    others = recurrent.split(M, state_first=not first)
    state = q.ask("state-weights", "Find $W$.", W)
    q.hint(hint)
    q.slip(ORDER, unless(W, others[0]))
    q.work(f"{why} So $M = {blocks}$, where $W$ has a column for each entry of the state.")
    q.work(f"$$W = {ml.tex(W)}$$")
    entering = q.ask("input-weights", "Find $U$.", U)
    q.hint(hint)
    q.slip(ORDER, unless(U, others[1]))
    q.work("The other columns of $M$ multiply the input.", f"$$U = {ml.tex(U)}$$")
    return state, entering


def stepping(
    given: Given, W: Matrix, U: Matrix, states: list[Vec], steps: list[recurrent.Step], done: int
) -> ml.Work:
    M, order = recurrent.join(W, U, state_first=given.state_first), 1 if given.state_first else -1
    for t, (h, step) in enumerate(zip(states, steps, strict=False), done + 1):
        top, bottom = [h, given.inputs[t - 1]][::order]
        names = " and ".join([f"$h_{t - 1}$", f"$x_{t}$"][::order])
        yield (
            f"Joining {names} gives ${ml.tex([*top, *bottom])}$. Multiply it by each row of $M$, "
            f"and add the bias. That is the same sum as $W h_{t - 1} + U x_{t} + b$."
        )
        for j, (row, bias, z) in enumerate(zip(rows(M), given.b, step.sums, strict=True), 1):
            products = ml.sum_of("{} * {}", row, [*top, *bottom])
            yield ml.calc(f"z_{j}", z, "{} + {}", products, bias)
        how = "ReLU turns any negative sum into 0" if given.activation == "relu" else None
        yield f"{how or 'There is no activation'}, so $h_{t} = {ml.tex(bare(step.state))}$."
