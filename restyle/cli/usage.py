"""The usage line of a command's help."""

from typing import Any

from typer.core import TyperCommand


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer shows a hidden argument as `[]...`, and puts a required one in braces."""
        shown = (own for own in self.get_params(ctx) if not getattr(own, "hidden", False))
        pieces = (piece for own in shown for piece in own.get_usage_pieces(ctx))
        return ["[OPTIONS]", *(piece.replace("{", "").replace("}", "") for piece in pieces)]
