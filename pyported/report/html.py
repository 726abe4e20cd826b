"""Render an HTML page. Every value is escaped, and the page loads nothing from the network."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pyported.report.code import listing
from pyported.report.wording import shortened

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


def render_page(template: Path, /, **values: object) -> str:
    """The template extends ``base.html`` and fills its blocks: title, style, body and script."""
    return _environment(template.parent).get_template(template.name).render(values)


@cache
def _environment(folder: Path) -> "Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["shortened"] = shortened
    environment.globals["listing"] = listing
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
