"""Harvested files. None of them may run as a page of ours."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response

from harvester.catalogue.query.lookups import StoredFile, stored_file
from harvester.core.workers.pool import WorkerError
from harvester.web.first_page import first_page_picture
from harvester.web.services import Shared

PDF = "application/pdf"

router = APIRouter(prefix="/files/{sha256}")

_KEPT_BY_BROWSER = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie"}


def _file(services: Shared, sha256: str) -> StoredFile:
    file = stored_file(services.catalogue, sha256)
    if not file or not services.store.exists(file.name):
        raise HTTPException(404)
    return file


File = Annotated[StoredFile, Depends(_file)]


@router.get("")
def download(services: Shared, file: File) -> Response:
    name = PurePosixPath(file.name).name
    return harvested_response(services.store.read(file.name), file.media_type, name)


@router.get("/first-page")
def first_page(services: Shared, file: File) -> Response:
    try:
        picture = services.pool.submit(first_page_picture, services.store, file.name).result()
    except WorkerError:
        raise HTTPException(404) from None
    return Response(picture, media_type="image/jpeg", headers=_KEPT_BY_BROWSER)


def harvested_response(data: bytes, media_type: str, name: str) -> Response:
    """A PDF opens in the browser's viewer, which a sandbox would block. All else is a download."""
    disposition, policy = (
        ("inline", "frame-ancestors 'none'")
        if media_type == PDF
        else ("attachment", "sandbox; default-src 'none'")
    )
    headers = {
        "Content-Disposition": f'{disposition}; filename="{name}"',
        "Content-Security-Policy": policy,
    }
    return Response(data, media_type=media_type, headers=headers)
