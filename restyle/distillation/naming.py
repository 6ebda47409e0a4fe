"""What an error calls a served model and its settings, which depends on where its user named it."""

from typing import NamedTuple

from restyle.distillation.settings import MODEL, OPTIONS


class Naming(NamedTuple):
    role: str = "the teacher"
    model: str = "teacher.model"
    options: str = "teacher.requests.options"
    has_limits: bool = True  # whether the user can set the rest of `teacher.requests`

    def on_limits(self, advice: str) -> str:
        return advice * self.has_limits


IN_A_WORKSPACE = Naming()
FOR_A_STYLE_FILE = Naming(model=f"the name in --teacher or {MODEL}", options=OPTIONS, has_limits=False)
AS_A_JUDGE = Naming(role="the judge", model="--model")
