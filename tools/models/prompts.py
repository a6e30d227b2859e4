"""Prompts are Jinja files in a `prompts` folder beside the agent that uses them."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(package: str, name: str, /, **variables: object) -> str:
    """Render `prompts/<name>.md` of `package`. A missing variable raises."""
    return _templates(package).get_template(f"{name}.md").render(variables).strip()


@cache
def _templates(package: str) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader(package, "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
