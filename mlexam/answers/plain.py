"""A tree as one line of ASCII that reads back as the same value."""

from mlexam.answers.tree import Binary, Call, Constant, Negative, Node, Number, Percent, Variable


def plain(node: Node) -> str:
    """Every product has its sign, and brackets settle whatever a reader might doubt."""
    match node:
        case Number(digits, exponent):
            return digits if exponent is None else f"{digits}e{exponent}"
        case Constant(name) | Variable(name):
            return name
        case Negative(operand):
            return "-" + _operand(operand, "+-n")
        case Percent(operand):
            return _operand(operand, "+-n*/^%") + "%"
        case Call("log", (value, Number(base, None))) if base.isdigit():
            return f"log{base}({plain(value)})"
        case Call(function, arguments):
            return f"{function}({', '.join(map(plain, arguments))})"
        case Binary(operator, left, right):
            left_shapes, sign, right_shapes = _LAYOUTS[operator]
            return _operand(left, left_shapes) + sign + _operand(right, right_shapes)


# For each operator: the shapes that need brackets on its left, its sign, and those on its right.
_LAYOUTS = {
    "+": ("", " + ", "+-n"),
    "-": ("", " - ", "+-n"),
    "*": ("+-n/", "*", "+-n*/"),
    "/": ("+-n/", "/", "+-n*/%"),
    "^": ("+-n*/^%", "^", "+-n*/^%"),
}


def shape_of(node: Node) -> str:
    """A node's operator, "n" for a negative, "%" for a percentage, or "a" for an atom."""
    if isinstance(node, Binary):
        return node.operator
    return {Negative: "n", Percent: "%"}.get(type(node), "a")


def _operand(node: Node, bracketed: str) -> str:
    return f"({plain(node)})" if shape_of(node) in bracketed else plain(node)
