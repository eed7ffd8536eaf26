"""Compiles a Jinja template to quicker Python than Jinja's own, which writes the same text.

Most of a page's time would go on wrapping each value and on dispatching each call.
"""

from functools import lru_cache

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

_SHORT = 200  # characters; a longer text seldom comes twice


class Compiler(CodeGenerator):
    """A function that a template calls is not passed Jinja's context. A filter still can be."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from operator import call")
        self.writeline(f"from {__name__} import escaped as escape")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


def escaped(value: object) -> Markup:
    """What `escape` gives, with no copy of what is safe already."""
    if type(value) is Markup:
        return value
    return _escaped_text(value) if type(value) is str and len(value) < _SHORT else escape(value)


_escaped_text = lru_cache(maxsize=4096)(escape)
