"""The provider's address. It asks for no account."""

from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from harvester.web.oai.provider import Provider
from harvester.web.services import Shared, base_url

router = APIRouter()


@router.api_route("/oai", methods=["GET", "HEAD", "POST"])
async def oai(request: Request, services: Shared) -> Response:
    query = await request.body() or request.scope["query_string"]
    pairs = parse_qsl(query.decode(errors="replace"), keep_blank_values=True)
    provider = Provider(services.catalogue, services.config, f"{base_url(request)}/oai")
    return Response(await run_in_threadpool(provider.answer, pairs), media_type="text/xml")
