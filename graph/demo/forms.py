"""The demo firm's three forms. Two take their choices, and one its rule, from the firm's database."""

from pathlib import Path

from graph.facade import Legajo

FILES = Path(__file__).parent / "form_files"


def install(legajo: Legajo) -> None:
    present = {form.name for form in legajo.forms.list()}
    for file in sorted(FILES.glob("*.yaml")):
        if file.stem not in present:
            legajo.forms.add(file, collection="firm")
