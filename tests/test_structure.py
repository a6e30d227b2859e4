"""What `lint-imports` cannot see."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_interface_reaches_past_the_facade():
    reaching = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in (ROOT / "ui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "services"
    ]

    assert reaching == []
