"""Settings of distillation: the teacher, its requests, and how many pairs are made. Imports no torch."""

import json
import os
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)

from restyle.errors import RestyleError
from restyle.settings import Settings

# A model folder names no endpoint, or someone else's could send your text and your key anywhere.
ENDPOINT = "RESTYLE_TEACHER_ENDPOINT"
MODEL = "RESTYLE_TEACHER_MODEL"  # for a style file, which names neither
_WORKSPACES_ENDPOINT = "RESTYLE_WORKSPACES_ENDPOINT"
# Nor does it give options by which a gateway would send the text on, such as `provider` or `api_base`.
OPTIONS = "RESTYLE_TEACHER_OPTIONS"
_WORKSPACES_OPTIONS = "RESTYLE_WORKSPACES_OPTIONS"
_SAMPLING_OPTIONS = frozenset(
    {
        *("max_tokens", "max_completion_tokens", "stop", "logprobs", "top_logprobs", "verbosity"),
        *("temperature", "top_p", "top_k", "min_p", "seed"),
        *("frequency_penalty", "presence_penalty", "repetition_penalty"),
        *("reasoning", "reasoning_effort", "think", "thinking", "enable_thinking", "chat_template_kwargs"),
    }
)
KEY, OPENAI_KEY = "RESTYLE_TEACHER_KEY", "OPENAI_API_KEY"

MOST_CHARACTERS, MOST_GIVEN = 1000, 100  # of an example's side, and of examples

Text = Annotated[str, Field(min_length=1, max_length=MOST_CHARACTERS)]
Options = dict[str, JsonValue]


def checked_endpoint(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            f"must hold no password or query, since it is stored and shown: put the key in {KEY}"
        )
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address such as http://localhost:11434/v1")
    return url


class Requests(Settings):
    """To a served teacher."""

    most: PositiveInt = 5000  # that one stage or loaded model sends in a day, retries included
    at_once: Annotated[int, Field(ge=1, le=256)] = 4
    timeout: PositiveFloat = 60  # seconds
    retries: NonNegativeInt = 4
    options: Options = Field(default={})  # further fields of each request; null removes one


class TeacherConfig(Settings):
    """Who the teacher is, and what it is told."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a style may be called 1

    model: str = "ibm-granite/granite-3.3-2b-instruct"
    endpoint: Annotated[str, AfterValidator(checked_endpoint)] | None = None
    requests: Requests = Requests()
    describe: dict[str, Text] = Field(default={})
    examples: list[Annotated[dict[str, Text], Field(min_length=2)]] = Field(default=[], max_length=MOST_GIVEN)

    def name_endpoint(self) -> None:
        """For all that this process asks or loads."""
        os.environ[_WORKSPACES_ENDPOINT] = self.endpoint or ""
        os.environ[_WORKSPACES_OPTIONS] = json.dumps(_routing(self.requests.options)) if self.endpoint else ""


class Asking(Settings):
    """How much of the corpus the teacher rewrites: a preset's `teacher`."""

    sentences: NonNegativeInt  # less the user's own pairs; 0 needs no teacher
    words: PositiveInt  # in all of them, at most, since it is words that take the time
    fewest: NonNegativeInt = 0  # with a style file, it writes texts of its own until there are so many


class PairsConfig(Settings):
    """The trained systems whose rewrites become pairs too."""

    systems: list[str] = Field(default=[])
    sentences: NonNegativeInt = 6000  # that each of those rewrites


def named_endpoint() -> str | None:
    return os.environ.get(ENDPOINT) or os.environ.get(_WORKSPACES_ENDPOINT)


def allowed_options(stored: Options) -> Options:
    """A model's sampling options, and for any other kind those that its user names."""
    if text := os.environ.get(OPTIONS) or os.environ.get(_WORKSPACES_OPTIONS):
        try:
            named = TypeAdapter(Options).validate_json(text)
        except ValidationError:
            raise RestyleError(f'{OPTIONS} must be a JSON object, such as {{"top_p": 0.9}}') from None
        unnamed = _routing(stored).keys() - named.keys()
        return {name: value for name, value in stored.items() if name not in unnamed} | named
    if routing := _routing(stored):
        raise RestyleError(
            f"this model's requests have the option {min(routing)!r}, which could send your text elsewhere: "
            f"give the options that you want in {OPTIONS}, as a JSON object, or {{}} for none"
        )
    return stored


def _routing(options: Options) -> Options:
    return {
        name: value for name, value in options.items() if name not in _SAMPLING_OPTIONS and value is not None
    }
