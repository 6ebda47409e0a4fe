"""The routes."""

import asyncio
import logging
import math
import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from restyle.distillation.allowance import AllowanceSpent
from restyle.errors import RestyleError, Unavailable
from restyle.server.access import has_token, require_local_name, require_token, token_in_openapi
from restyle.server.batching import Batcher, Overloaded
from restyle.server.examples import examples
from restyle.server.live import LiveModel
from restyle.server.model_calls import Options, has_strength, learnt_styles, teachers_outage
from restyle.server.pages import pages, with_example
from restyle.server.redaction import redacted
from restyle.server.request_body import REFUSALS, body_in_openapi, read_request, while_connected
from restyle.server.schemas import Health, TransferRequest, TransferResponse, refusals

WATCH_SECONDS = 1.0

_REFUSALS = REFUSALS | {
    422: "The JSON is malformed, a field is missing, unknown or past its limit, or the job is too large.",
    503: "The queue is full, or the teacher cannot be asked. Try again after the seconds in Retry-After.",
}

logger = logging.getLogger(__name__)


def create_app(
    live: LiveModel, token: str | None = None, *, evidence: bool = False, edit: Path | None = None
) -> FastAPI:
    """With `evidence`, replies may quote training text. Clients may save into the style file `edit`."""
    batcher = Batcher()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        background = [asyncio.create_task(batcher.run()), asyncio.create_task(_watch(live))]
        yield
        for task in background:
            task.cancel()

    app = FastAPI(
        title="restyle",
        version=version("restyle"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        dependencies=[Depends(require_local_name)] if token is None else [],
    )
    app.include_router(pages(live, token, can_edit=edit is not None))
    if token is None:  # else the styles are only for those who have it
        describe = app.openapi
        app.openapi = lambda: with_example(describe(), live.served.model.styles)  # type: ignore[method-assign]

    @app.post(
        "/transfer",
        operation_id="transfer",
        response_model=TransferResponse,
        response_description="The rewrites.",
        responses=refusals(_REFUSALS),
        openapi_extra=body_in_openapi(TransferRequest),
        dependencies=token_in_openapi(token),
    )
    async def transfer(request: Request) -> Any:
        """Rewrite texts in another style. If the server has a token, send it as a Bearer token."""
        require_token(request, token)
        with _faults_as_statuses():
            body = await read_request(request, TransferRequest)
            model = live.served.model
            if body.to is None and len(model.styles) > 1:
                raise HTTPException(422, "to: Field required, since the model has several styles")
            options = Options(model, body.to, body.strength, tuple(body.keep), body.min_quality)
            rewrites = await while_connected(request, batcher.rewrite(body.texts, options))
        shown = rewrites if evidence else map(redacted, rewrites)
        return JSONResponse(
            {"rewrites": [rewrite.to_dict(alternatives=body.alternatives) for rewrite in shown]}
        )

    @app.get(
        "/health", operation_id="health", response_model_exclude_none=True, response_description="It serves."
    )
    async def health(request: Request) -> Health:
        """Say which model is served. If the server has a token, callers without it get the status only."""
        served = live.served
        problem = served.problem or teachers_outage(served.model)
        answer = Health(status="degraded" if problem else "ok")
        if has_token(request, token):
            answer.model, answer.problem = served.name, problem
            answer.styles, answer.source_styles = list(served.model.styles), learnt_styles(served.model)
            answer.has_strength = has_strength(served.model)
        return answer

    if edit is not None:
        app.include_router(examples(live, edit, token))
    return app


async def _watch(live: LiveModel) -> None:
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        await asyncio.to_thread(live.refresh)


@contextmanager
def _faults_as_statuses() -> Iterator[None]:
    try:
        yield
    except HTTPException:
        raise
    except AllowanceSpent as error:
        raise HTTPException(503, str(error), {"Retry-After": str(math.ceil(error.retry_after))}) from None
    except Unavailable as error:
        logger.warning("%s", error)  # its address is not for the client
        raise HTTPException(503, "the teacher cannot be asked now", {"Retry-After": "30"}) from None
    except RestyleError as error:
        raise HTTPException(422, str(error)) from None
    except Overloaded:
        raise HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"}) from None
    except ClientDisconnect:
        raise HTTPException(400, "the client left before the answer was ready") from None
    except Exception as error:
        # The place is logged but not the message, which may quote somebody's text.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("a request failed with %s:\n%s", type(error).__name__, frames)
        raise HTTPException(500, "the model failed on this request; the server's log says where") from None
