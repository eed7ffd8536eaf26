"""Derivatives of SymPy expressions."""

from sympy import Expr, Symbol

from mlexam.solvers.exact import Scalar, Undefined, exact


def derivative(f: Expr, variable: Symbol) -> Expr:
    """df/d(variable).

    >>> x = Symbol("x")
    >>> derivative(x**3, x)
    3*x**2
    """
    return f.diff(variable)


def compose(outer: Expr, variable: Symbol, inner: Expr) -> Expr:
    """`outer` with `inner` in place of its variable.

    >>> x, y = Symbol("x"), Symbol("y")
    >>> compose(y**2, y, x + 1)
    (x + 1)**2
    """
    return outer.xreplace({variable: inner})


def chain(dz_dy: Expr, y: Symbol, inner: Expr, dy_dx: Expr) -> Expr:
    """dz/dx where y = `inner`: the outer derivative, taken at y, times the inner one.

    >>> x, y = Symbol("x"), Symbol("y")
    >>> chain(3 * y**2, y, x**2 + 1, 2 * x)
    6*x*(x**2 + 1)**2
    """
    return compose(dz_dy, y, inner) * dy_dx


def value_at(f: Expr, variable: Symbol, point: Scalar) -> Expr:
    """The value of f at a point. Undefined unless it is a real number.

    >>> x = Symbol("x")
    >>> value_at(1 / x, x, 4)
    1/4
    """
    value = compose(f, variable, exact(point))
    if value.free_symbols or not value.is_real:
        raise Undefined(f"no real value at {variable} = {point}")
    return value
