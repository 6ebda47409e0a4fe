"""The page of `restyle ratings review`, and the routes that store its verdicts."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, StringConstraints

from restyle.artifacts.schemas.scores import ASPECTS
from restyle.errors import RestyleError, describe_os_error
from restyle.metrics.ratings import MEANINGS
from restyle.metrics.reading import Item
from restyle.metrics.review import Review
from restyle.results import MAX_CHARACTERS
from restyle.server.access import require_local_name, require_same_origin
from restyle.server.assets import assets, page
from restyle.server.request_body import read_request
from restyle.text.diffs import diff
from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language

Correction = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)]


class Withdrawal(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    rater: str
    item: str


class VerdictRequest(Withdrawal):
    accepted: bool
    correction: Correction | None = None
    ratings: dict[str, int] = {}


def create_review_app(review: Review, language: Language = OTHER) -> FastAPI:
    """A change is on the disk before its request is answered."""
    app = FastAPI(openapi_url=None, dependencies=[Depends(require_local_name)])
    app.include_router(assets)
    from_our_page = [Depends(require_same_origin)]

    @app.get("/")
    def index() -> Response:
        scales = {name: (ASPECTS[name], MEANINGS[name]) for name in ASPECTS if review.scales}
        return page("review.html", content=review.standard.content, scales=scales, most=MAX_CHARACTERS)

    @app.get("/items", dependencies=from_our_page)
    async def items(response: Response) -> dict[str, Any]:
        response.headers["Cache-Control"] = "no-store"
        done = await _on_disk(review.done)
        return {
            "rater": review.rater,
            "items": [_shown(item, review, language) for item in review.items.values()],
            "done": [{"item": v.item, "accepted": v.accepted, "correction": v.correction} for v in done],
        }

    @app.post("/verdicts", dependencies=from_our_page)
    async def record(request: Request) -> dict[str, Any]:
        body = await read_request(request, VerdictRequest)
        _check_page(body, review)
        _check_verdict(body, review)
        await _on_disk(review.record, body.item, body.accepted, body.correction, body.ratings)
        return {}

    @app.post("/withdrawals", dependencies=from_our_page)
    async def withdraw(request: Request) -> dict[str, Any]:
        body = await read_request(request, Withdrawal)
        _check_page(body, review)
        await _on_disk(review.withdraw, body.item)
        return {}

    return app


def _shown(item: Item, review: Review, language: Language) -> dict[str, Any]:
    """`parts` are cut here, since a browser counts characters in another way. Each is kept, old and new."""
    parts, done = [], 0
    for edit in diff(item.source, 0, len(item.source), item.output, language):
        parts.append([item.source[done : edit.start], edit.old, edit.new])
        done = edit.end
    return {
        "item": item.code,
        "target": item.target,
        "description": review.standard.descriptions.get(item.target, ""),
        "parts": [*parts, [item.source[done:], "", ""]],
        "heldOut": item.verdict(review.rater, accepted=False).held_out,
    }


def _check_page(body: Withdrawal, review: Review) -> None:
    """A page may outlast its server, and meet another on the same port."""
    if body.rater != review.rater or body.item not in review.items:
        raise HTTPException(409, "This page is from another review. Reload it.")


def _check_verdict(body: VerdictRequest, review: Review) -> None:
    if body.correction is not None and (body.accepted or body.correction == review.items[body.item].output):
        raise HTTPException(422, "A correction rejects the rewrite, and must differ from it.")
    if body.ratings.keys() != set(ASPECTS if review.scales else ()):
        raise HTTPException(409, "This page is from a review with other ratings. Reload it.")
    for name, rating in body.ratings.items():
        if rating not in (scale := ASPECTS[name]):
            raise HTTPException(422, f"The rating of {name} must be from {scale[0]} to {scale[-1]}.")


async def _on_disk(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return await asyncio.to_thread(work, *arguments)
    except (RestyleError, OSError) as error:
        cause = describe_os_error(error) if isinstance(error, OSError) else error
        raise HTTPException(409, f"The verdicts cannot be read or written: {cause}") from None
