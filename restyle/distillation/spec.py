"""Who is asked, and with which prompt for each direction: all that it takes to ask, in one file."""

from pathlib import Path
from typing import Any, NamedTuple

import torch

from restyle.artifacts.disk import read_json, write_json
from restyle.distillation.local import shared_teacher
from restyle.distillation.naming import IN_A_WORKSPACE, Naming
from restyle.distillation.prompts import Prompt, other_styles
from restyle.distillation.protocol import Teacher
from restyle.distillation.settings import (
    ENDPOINT,
    Requests,
    allowed_options,
    checked_endpoint,
    named_endpoint,
)
from restyle.errors import RestyleError


class TeacherSpec(NamedTuple):
    model: str
    requests: Requests | None  # None for a teacher on this machine
    prompts: dict[tuple[str, str], Prompt]  # by the source's style and the target

    def teacher(
        self, device: torch.device, endpoint: str | None = None, naming: Naming = IN_A_WORKSPACE
    ) -> Teacher:
        if self.requests is None:
            return shared_teacher(self.model, device)
        if not (endpoint := endpoint or named_endpoint()):
            raise RestyleError(
                f"this model sends text to a served teacher, {self.model}: name its address in {ENDPOINT}. "
                "The one in params.yaml counts only in a workspace that you have made or run on this machine."
            )
        try:
            checked_endpoint(endpoint)
        except ValueError as error:
            raise RestyleError(f"the teacher's endpoint, from --endpoint or {ENDPOINT}, {error}") from None
        from restyle.distillation.served import ServedTeacher

        requests = self.requests.model_copy(update={"options": allowed_options(self.requests.options)})
        return ServedTeacher(self.model, endpoint, requests, naming)


def write_teacher_spec(path: Path, spec: TeacherSpec, cache: dict[str, str]) -> None:
    """`cache` is there so that the file changes when the answers would, and DVC runs the later stages."""
    prompts = [{"direction": names, **prompt._asdict()} for names, prompt in spec.prompts.items()]
    requests = spec.requests and spec.requests.model_dump()
    fields = {"model": spec.model, "requests": requests, "prompts": prompts}
    write_json(path, fields | ({"cache": cache} if cache else {}))


def read_teacher_spec(path: Path) -> TeacherSpec:
    stored = read_json(path)
    prompts = {tuple(entry["direction"]): _prompt_of(entry) for entry in stored["prompts"]}
    return TeacherSpec(stored["model"], stored["requests"] and Requests(**stored["requests"]), prompts)


def _prompt_of(entry: dict[str, Any]) -> Prompt:
    examples = tuple(map(tuple, entry["examples"]))
    others = entry.get("other_styles", "" if examples else other_styles())
    return Prompt(entry["description"], tuple(entry["names"]), examples, tuple(entry["samples"]), others)
