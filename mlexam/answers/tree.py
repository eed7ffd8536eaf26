"""The tree of a formula. It keeps the order of working and the typed digits, but no brackets."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

Operator = Literal["+", "-", "*", "/", "^"]


class Number(Struct, frozen=True):
    """Unsigned digits with an optional point, as typed, and the exponent of 2.5e-3."""

    digits: str
    exponent: int | None = None


class Constant(Struct, frozen=True):
    name: Literal["e", "pi"]


class Variable(Struct, frozen=True):
    """Named in ASCII: x, w1, theta0, x_i."""

    name: str


class Negative(Struct, frozen=True):
    operand: "Node"


class Percent(Struct, frozen=True):
    operand: "Node"


class Binary(Struct, frozen=True):
    operator: Operator
    left: "Node"
    right: "Node"


class Call(Struct, frozen=True):
    """`ln` is the natural logarithm; `log` takes a value and a base."""

    function: str
    arguments: tuple["Node", ...]


Node: TypeAlias = Number | Constant | Variable | Negative | Percent | Binary | Call
ZERO, ONE = Number("0"), Number("1")


def walk(root: Node) -> Iterator[Node]:
    """Every node of a tree."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, Binary):
            waiting += node.left, node.right
        elif isinstance(node, Negative | Percent):
            waiting.append(node.operand)
        elif isinstance(node, Call):
            waiting += node.arguments


def substitute(node: Node, numbers: Mapping[str, Node]) -> Node:
    """The tree with others in place of the numbers that have these digits."""
    match node:
        case Number():
            return numbers.get(node.digits, node)
        case Binary():
            left, right = substitute(node.left, numbers), substitute(node.right, numbers)
            return Binary(node.operator, left, right)
        case Negative() | Percent():
            return type(node)(substitute(node.operand, numbers))
        case Call():
            return Call(node.function, tuple(substitute(each, numbers) for each in node.arguments))
    return node


def variables_in(root: Node) -> set[str]:
    return {node.name for node in walk(root) if isinstance(node, Variable)}
