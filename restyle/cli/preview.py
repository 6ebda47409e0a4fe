"""`restyle preview`: the teacher's first rewrites, to correct before the long run."""

import sys
from contextlib import suppress

from restyle.artifacts import layout
from restyle.errors import RestyleError

_OFFERED = layout.STATE / "previewed"
_WHAT_TO_DO = (
    f"The teacher's first rewrites are in {layout.EXAMPLES}. Correct them there, and delete the rows that "
    "you do not want: the rest become its examples."
)


def preview() -> None:
    """Write the teacher's first rewrites to teacher-examples.csv, for you to correct."""
    if layout.EXAMPLES.exists():
        raise RestyleError(f"{layout.EXAMPLES} is not overwritten: move it away to have a new one")
    _write()
    print(f"{_WHAT_TO_DO}\n\nNext: restyle run")


def offer_preview() -> None:
    """Once, in a small start, and only to someone who is watching. A style file takes corrections itself."""
    from restyle.config.params import load_params

    is_watched = sys.stdin.isatty() and sys.stdout.isatty()
    is_new = not any(path.exists() for path in (layout.EXAMPLES, layout.TEACHERS_OFFERS, _OFFERED))
    if is_watched and is_new and (data := load_params().data).small_start and not data.style_file:
        _OFFERED.parent.mkdir(exist_ok=True)
        _write(needed=False)
        _OFFERED.touch()
        if layout.EXAMPLES.exists():
            with suppress(EOFError):
                input(f"{_WHAT_TO_DO}\nSave it, and press Enter to go on. ")


def _write(*, needed: bool = True) -> None:
    from restyle.config.params import load_params
    from restyle.flows.pipeline import locked_workspace, reproduce
    from restyle.tasks.preview import write_preview

    if load_params().data.style_file:
        raise RestyleError("a style file takes corrections itself: use `restyle serve --style FILE --edit`")
    if not load_params().has_teacher:
        raise RestyleError("no system here has a teacher: add recast or prompted to `systems` in params.yaml")
    reproduce(["prompts"])
    with locked_workspace() as params:
        if not write_preview(params) and needed:
            raise RestyleError("every sentence has a pair already, so there is nothing to ask the teacher")
