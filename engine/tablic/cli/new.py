"""`tablic new`"""

import re
from pathlib import Path

import click

from tablic.starters import STARTERS, rules_files

_NOTEBOOK = Path(__file__).parent.parent / "lab/example.ipynb"


@click.command()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option(
    "--language",
    type=click.Choice(sorted(STARTERS), case_sensitive=False),
    help="[default: by PATH's suffix, or python]",
)
def new(path: Path | None, language: str | None) -> None:
    """Write a commented starter bot to PATH, a file or a folder. NAME.ipynb gives a notebook."""
    if path and path.suffix.lower() == ".ipynb":
        if language not in (None, "python"):
            raise click.UsageError("A notebook is a Python bot.")
        _new_notebook(path)
        return
    by_suffix = {starter.suffix: name for name, starter in STARTERS.items()}
    language = language or by_suffix.get(path.suffix.lower() if path else "", "python")
    starter, rules = STARTERS[language], rules_files(language)
    path = path or Path()
    try:
        if path.is_dir() or not path.suffix:
            path /= starter.name
        elif path.suffix.lower() != starter.suffix:
            raise click.UsageError(f"This starter's file name must end in {starter.suffix}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(starter.read_bytes())
        for rules_file in rules:
            if not path.with_name(rules_file.name).exists():
                path.with_name(rules_file.name).write_bytes(rules_file.read_bytes())
    except FileExistsError as error:
        raise click.ClickException(f"{error.filename} exists already. Give another name.") from None
    except OSError as error:
        raise click.ClickException(f"Can't write {path}: {error.strerror}.") from None
    shown = f'"{path}"' if " " in str(path) else path
    beside = f", with the rules in {' and '.join(file.name for file in rules)} beside it" if rules else ""
    click.echo(f"Wrote {path}{beside}. Try it: tablic match {shown} greedy")


def _new_notebook(path: Path) -> None:
    text = _NOTEBOOK.read_text("utf-8")
    if re.fullmatch(r"[\w ().-]+", path.name):  # its last cell gives the name to a shell
        text = text.replace("bot.ipynb", path.name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise click.ClickException(f"{error.filename} exists already. Give another name.") from None
    except OSError as error:
        raise click.ClickException(f"Can't write {path}: {error.strerror}.") from None
    click.echo(f"Wrote {path}. Open it in Jupyter, Colab or your editor.")
