"""The JSON that goes in and out, as the OpenAPI description gives it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from restyle.results import MAX_CHARACTERS, Problem, Status
from restyle.text.words import DEFAULT_STRENGTH

MAX_TEXTS = 256
MAX_KEPT = 256
MAX_NAME_CHARACTERS = 200


class TransferRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        allow_inf_nan=False,
    )

    texts: list[Annotated[str, Field(max_length=MAX_CHARACTERS)]] = Field(
        max_length=MAX_TEXTS, description="The texts to rewrite."
    )
    to: str | None = Field(
        None,
        max_length=MAX_NAME_CHARACTERS,
        description="One of the styles that /health lists. It is needed only if there are several.",
    )
    strength: float = Field(DEFAULT_STRENGTH, ge=0, le=1, description="More buys style with content.")
    keep: list[Annotated[str, Field(max_length=MAX_NAME_CHARACTERS)]] = Field(
        [], max_length=MAX_KEPT, description="Words or phrases that must stay as they are."
    )
    min_quality: float | None = Field(
        None, ge=0, le=1, description="A rewrite under this is failed. The default is the model's own."
    )
    alternatives: bool = Field(False, description="Also give the rewrites that each was chosen among.")


class Edit(BaseModel):
    start: int = Field(description="Where the edit starts in the source, in Unicode code points.")
    end: int = Field(description="The first code point after it.")
    old: str = Field(description="The source from start to end; empty for an insertion.")
    new: str = Field(description="What takes its place; empty for a deletion.")
    evidence: list[str] = Field(
        description="Why the model made the edit. Empty unless the server has --evidence."
    )


class Alternative(BaseModel):
    start: int = Field(description="Where its sentence starts in the source, in Unicode code points.")
    end: int = Field(description="The first code point after the sentence.")
    text: str = Field(description="The sentence with the edits applied.")
    quality: float = Field(description="The chance that a reader accepts it.")
    chosen: bool = Field(description="Whether it is the one in the rewrite's text.")
    edits: list[Edit] = Field(description="They count from the start of the source.")


class Rewrite(BaseModel):
    source: str = Field(description="The text as it was sent.")
    text: str = Field(description="The source with the edits applied.")
    target: str = Field(description="The style that was asked for.")
    status: Status = Field(
        description="Whether the text was rewritten well enough, already had that style, or neither."
    )
    confidence: float = Field(description="The model's probability that the text now has that style.")
    edits: list[Edit] = Field(description="In order, and without overlaps.")
    steps: list[str] = Field(
        description="How the method came to the edits. Empty unless the server has --evidence."
    )
    quality: float | None = Field(description="The chance that a reader accepts it; null without a checker.")
    problems: list[Problem] = Field(
        description="What is wrong with it, or most likely to be. With term, a forbidden term remains."
    )
    system: str | None = Field(
        description="In a cascade, the costliest system that wrote any of it; else null."
    )
    alternatives: list[Alternative] = Field(
        [], description="Only if asked for: up to five a sentence, from a model that has a checker."
    )


class TransferResponse(BaseModel):
    rewrites: list[Rewrite] = Field(description="One for each text, in order.")


class ExampleRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    before: str = Field(max_length=MAX_CHARACTERS, description="A text as it was.")
    after: str = Field(max_length=MAX_CHARACTERS, description="As it should be, which may be the same.")


class ExampleResponse(BaseModel):
    examples: int = Field(description="How many examples the style now has.")


class Health(BaseModel):
    status: Literal["ok", "degraded"] = Field(
        description="Degraded while the model on disk is unusable, or the teacher cannot be asked."
    )
    model: str | None = Field(
        default=None,
        description="The name of the style file or the model's folder, such as a release's number.",
    )
    styles: list[str] | None = Field(default=None, description="The styles that the model writes.")
    source_styles: list[str] | None = Field(default=None, description="The styles that it rewrites from.")
    has_strength: bool | None = Field(default=None, description="Whether its method uses the strength.")
    problem: str | None = Field(default=None, description="Why the status is degraded.")


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in one line that quotes none of the texts.")


def refusals(reasons: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": why} for status, why in sorted(reasons.items())}


def describe(error: ValidationError, schema: type[BaseModel]) -> str:
    """The first fault in a request. Unlike pydantic's own account, this repeats nothing that was sent."""
    fault = error.errors(include_input=False)[0]
    if fault["type"] == "json_invalid":
        return f"the body is not JSON of valid Unicode, in UTF-8: {fault['ctx']['error']}"
    if fault["type"] == "extra_forbidden":
        return f"the body has an unknown field; the fields are {', '.join(schema.model_fields)}"
    place = "".join(f"[{part}]" if isinstance(part, int) else part for part in fault["loc"])
    return f"{place or 'the body'}: {fault['msg'].replace(' after validation', '')}"
