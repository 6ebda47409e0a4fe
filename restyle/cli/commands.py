"""The classes of the commands."""

from typing import Any

from typer.core import TyperCommand

from restyle.runtime.extras import require_training


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer shows a hidden argument as `[]...`, and puts a required one in braces."""
        shown = (parameter for parameter in self.get_params(ctx) if not getattr(parameter, "hidden", False))
        pieces = (piece for parameter in shown for piece in parameter.get_usage_pieces(ctx))
        return ["[OPTIONS]", *(piece.replace("{", "").replace("}", "") for piece in pieces)]


class PipelineCommand(Command):
    """Needs the `train` extra, and says so before it changes anything. Its help works without."""

    def invoke(self, ctx: Any) -> Any:
        require_training(f"`{ctx.command_path}`")
        return super().invoke(ctx)
