"""Provenance as the columns that sightings and documents share."""

from typing import Any

from sqlalchemy import Row

from harvester.core.captures import Provenance, WarcPointer
from harvester.core.urls import site_of, url_key


def provenance_columns(provenance: Provenance) -> dict[str, Any]:
    """All but `first_seen`, which depends on what is stored."""
    warc = provenance.warc
    return {
        "url": provenance.url,
        "url_key": url_key(provenance.url),
        "site": site_of(provenance.url),
        "last_seen": provenance.time,
        "gone": False,
        "warc_path": warc and warc.path,
        "warc_offset": warc and warc.offset,
        "warc_record_id": warc and warc.record_id,
        "warc_time": warc and warc.time,
        "warc_digest": warc and warc.digest,
    }


def provenance_of(row: Row[Any]) -> Provenance:
    if row.warc_path is None:
        return Provenance(row.url, row.last_seen)
    place = row.warc_path, row.warc_offset, row.warc_record_id
    warc = WarcPointer(*place, row.warc_time, row.warc_digest or "")
    return Provenance(row.url, row.last_seen, warc)
