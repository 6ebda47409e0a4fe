"""The route that saves a correction into the style file. A server has it only with `--edit`."""

import asyncio
from pathlib import Path

from fastapi import APIRouter, Depends, HTTPException, Request

from restyle.errors import RestyleError, describe_os_error
from restyle.server.access import require_same_origin, require_token, token_in_openapi
from restyle.server.live import LiveModel
from restyle.server.request_body import REFUSALS, body_in_openapi, read_request
from restyle.server.schemas import ExampleRequest, ExampleResponse, refusals
from restyle.styles.corrections import save_correction

_REFUSALS = REFUSALS | {
    403: "A browser sent it from another site's page.",
    409: "The file cannot be written.",
    422: "The JSON is wrong, the style cannot take this example, or its file has a mistake.",
}


def examples(live: LiveModel, style: Path, token: str | None) -> APIRouter:
    router = APIRouter(dependencies=[Depends(require_same_origin), *token_in_openapi(token)])

    @router.post(
        "/examples",
        operation_id="save_example",
        response_description="It is saved, and later requests get it.",
        responses=refusals(_REFUSALS),
        openapi_extra=body_in_openapi(ExampleRequest),
    )
    async def save_example(request: Request) -> ExampleResponse:
        """Add an example to the style file, or replace the one that has this `before`."""
        require_token(request, token)
        body = await read_request(request, ExampleRequest)
        try:
            guide = await asyncio.to_thread(save_correction, style, body.before, body.after)
        except RestyleError as error:
            raise HTTPException(422, str(error)) from None
        except OSError as error:
            raise HTTPException(409, describe_os_error(error)) from None
        await asyncio.to_thread(live.refresh)
        return ExampleResponse(examples=len(guide.examples))

    return router
