"""From a request's bytes to its fields, within limits, and then whether its client is still there."""

import asyncio
import codecs
from collections.abc import Coroutine
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from restyle.server.schemas import describe

MAX_BYTES = 1024 * 1024
UPLOAD_SECONDS = 60
REFUSALS = {
    401: "The token is missing or wrong.",
    413: "The body is larger than 1 MiB.",
    415: "The body is not sent as application/json.",
}

_Answer = TypeVar("_Answer")
_Body = TypeVar("_Body", bound=BaseModel)


def body_in_openapi(schema: type[BaseModel]) -> dict[str, Any]:
    """A route reads its own body, so FastAPI has to be told what that is."""
    content = {"application/json": {"schema": schema.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


async def read_request(request: Request, schema: type[_Body]) -> _Body:
    # Another site's page can post a form here unasked, but not JSON.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "send the header Content-Type: application/json")
    body = await _read_body(request)
    try:
        return schema.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise HTTPException(422, describe(error, schema)) from None


async def while_connected(request: Request, work: Coroutine[Any, Any, _Answer]) -> _Answer:
    """Do the work, or cancel it as soon as the client hangs up. The body must have been read."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(_hang_up(request))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _read_body(request: Request) -> bytearray:
    too_large = HTTPException(413, "the body is larger than 1 MiB; send the texts in several requests")
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BYTES:  # a chunked body states no length
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"the body did not arrive within {UPLOAD_SECONDS} s") from None
    return body
