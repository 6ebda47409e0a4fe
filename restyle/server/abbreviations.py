"""The route that tells the page which full stops end no sentence, so that it keeps no list of its own."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from restyle.server.access import require_token
from restyle.server.live import LiveModel
from restyle.server.model_calls import language_of
from restyle.server.request_body import read_request
from restyle.text.languages.neutral import Language
from restyle.text.sentences import NUMBER_LABELS, split_sentences

MOST_WORDS, LONGEST_WORD = 1000, 12

_FOLLOWERS = {"capital": "Xyz", "digit": "5", "other": "xyz"}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    words: list[Annotated[str, Field(max_length=LONGEST_WORD)]] = Field(max_length=MOST_WORDS)


def abbreviations(live: LiveModel, token: str | None) -> APIRouter:
    router = APIRouter()

    @router.post("/abbreviations")
    async def answer(request: Request) -> dict[str, Sequence[str]]:
        require_token(request, token)
        question = await read_request(request, Question)
        return await asyncio.to_thread(_among, question.words, language_of(live.served.model))

    return router


def _among(words: Sequence[str], language: Language) -> dict[str, Sequence[str]]:
    """With those that a person may yet type. ICU's cannot be listed, which is why the page sends words."""
    listed = {*language.abbreviations, *NUMBER_LABELS}
    asked = {*words, *listed, *map(str.capitalize, listed), *ascii_uppercase}
    return {word: kinds for word in asked if (kinds := _followers(word, language))}


@lru_cache(maxsize=1 << 14)
def _followers(word: str, language: Language) -> Sequence[str]:
    """The kinds of word with which a sentence goes on after this one and a full stop."""
    texts = {kind: f"{word}. {follower}" for kind, follower in _FOLLOWERS.items()}
    return [kind for kind, text in texts.items() if len(split_sentences(text, language)) == 1]
