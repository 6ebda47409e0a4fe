"""The classes of the commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer import Exit, echo
from typer.core import TyperCommand

from restyle.errors import RestyleError, describe_os_error
from restyle.runtime.extras import require_training


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer shows a hidden argument as `[]...`, and puts a required one in braces."""
        shown = (parameter for parameter in self.get_params(ctx) if not getattr(parameter, "hidden", False))
        pieces = (piece for parameter in shown for piece in parameter.get_usage_pieces(ctx))
        return ["[OPTIONS]", *(piece.replace("{", "").replace("}", "") for piece in pieces)]


class LintCommand(Command):
    """Its status 1 means a finding, so an error is 2."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _errors_as_status_2():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _errors_as_status_2():
            return super().invoke(ctx)


class PipelineCommand(Command):
    """Needs the `train` extra, and says so before it changes anything. Its help works without."""

    def invoke(self, ctx: Any) -> Any:
        require_training(f"`{ctx.command_path}`")
        return super().invoke(ctx)


@contextmanager
def _errors_as_status_2() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # which Typer ends quietly
        raise
    except (RestyleError, OSError) as error:
        echo(f"error: {describe_os_error(error) if isinstance(error, OSError) else error}", err=True)
        raise Exit(2) from error
