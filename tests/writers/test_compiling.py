"""The quicker templates, against Jinja's own."""

import pytest
from jinja2 import DictLoader, Environment
from jinja2.compiler import CodeGenerator
from markupsafe import Markup

from mlexam.writers import html
from mlexam.writers.compiling import Compiler
from tests.samples import EXAM, MARKS

TEMPLATES = {
    "pieces": "{% macro twice(x, y='&') %}{{ x }}{{ y }}{{ caller(x) }}{% endmacro %}",
    "base": "{% block title %}<{{ value }}>{% endblock %}{{ self.title() }}",
    "page": """{% extends "base" %}{% import "pieces" as pieces %}
        {% block title %}{{ super() }}
        {% for each in [value, 1, true] %}{{ loop.cycle(each, "<") }}{% endfor %}
        {% call(x) pieces.twice(*[value], **{"y": value}) %}{{ x ~ "<" }}{% endcall %}
        {% set kept %}{{ value }}{% endset %}{{ kept }}{{ dict(a=value).get("a") }}
        {% endblock %}""",
}


class Safe:
    def __html__(self):
        return "<i>"


@pytest.mark.parametrize("value", ["<b>", Markup("<b>"), "'\"&" * 100, 1.0, None, ["<"], Safe()])
def test_every_value_is_escaped_as_jinja_escapes_it(value):
    def written(compiler):
        env = Environment(loader=DictLoader(TEMPLATES), autoescape=True)
        env.code_generator_class = compiler
        return env.get_template("page").render(value=value)

    assert written(Compiler) == written(CodeGenerator)


def test_a_report_is_the_same(monkeypatch):
    quick, plain = html.report_html(EXAM, MARKS), html.ENV.overlay(bytecode_cache=None)
    plain.code_generator_class = CodeGenerator
    monkeypatch.setattr(html, "ENV", plain)
    assert html.report_html(EXAM, MARKS) == quick
