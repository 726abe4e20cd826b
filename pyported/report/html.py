"""Render an HTML page. Every value is escaped, and the page loads nothing from the network."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pyported.report.code import listing
from pyported.report.wording import shortened

if TYPE_CHECKING:
    from jinja2 import Environment, Template

TEMPLATES = Path(__file__).with_name("templates")
_QUOTED_CODE = re.compile(r"`([^`\n]+)`")


def render_page(template: Path, /, **values: object) -> str:
    """The template extends ``base.html`` and fills its blocks: title, style, body and script."""
    return compiled(template).render(values)


def compiled(template: Path) -> "Template":
    return _environment(template.parent).get_template(template.name)


@cache
def _environment(folder: Path) -> "Environment":
    import jinja2
    from markupsafe import Markup, escape

    loader = jinja2.FileSystemLoader([folder, TEMPLATES])
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["shortened"] = shortened
    environment.globals["listing"] = listing

    def with_code(message: str) -> Markup:
        """A message whose `quoted code` is set as code."""
        return Markup(_QUOTED_CODE.sub(r"<code>\1</code>", str(escape(message))))

    environment.filters["with_code"] = with_code

    @cache
    def asset(name: str) -> Markup:
        """A style sheet or a script. It is no template, which `include` would compile and run."""
        return Markup(loader.get_source(environment, name)[0])

    environment.globals["asset"] = asset
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
