"""Archives built byte by byte, so that a test can get any part of them wrong."""

import base64
import gzip
import hashlib
import io
import uuid
import zipfile

SITE = "https://www.uni-erlenfurt.example"
DATE = "2021-05-04T10:00:00Z"


def sha1(data):
    return "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()


def http(body=b"", content_type="text/html", status=200, **headers):
    fields = {"Content-Type": content_type} if content_type else {}
    fields |= {name.replace("_", "-"): value for name, value in headers.items()}
    lines = [f"HTTP/1.1 {status} Whatever", *(f"{k}: {v}" for k, v in fields.items()), "", ""]
    return "\r\n".join(lines).encode() + body


def record(kind, path, block, date=DATE, length_error=0, **fields):
    """`path` is a URL, or a path on SITE. A field that is None is left out."""
    url = SITE + path if path.startswith("/") else path
    fields = {
        "WARC_Type": kind,
        "WARC_Target_URI": url,
        "WARC_Date": date,
        "WARC_Record_ID": f"<{uuid.uuid5(uuid.NAMESPACE_URL, kind + url + date).urn}>",
        "WARC_Block_Digest": sha1(block),
        "Content_Type": "application/http; msgtype=response",
        "Content_Length": len(block) + length_error,
    } | fields
    lines = [f"{name.replace('_', '-')}: {v}" for name, v in fields.items() if v is not None]
    return "\r\n".join(["WARC/1.0", *lines, "", ""]).encode() + block + b"\r\n\r\n"


def response(path, body, content_type="text/html", **fields):
    fields = {"WARC_Payload_Digest": sha1(body)} | fields
    return record("response", path, http(body, content_type), **fields)


def revisit(path, body, content_type="text/html", **fields):
    fields = {"WARC_Payload_Digest": sha1(body)} | fields
    return record("revisit", path, http(b"", content_type), **fields)


def redirect(path, location):
    return record("response", path, http(status=301, Location=location))


def arc(*pages):
    """The records of an ARC file, from (path, body) pairs."""
    version = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n"
    first = b"filedesc://test.arc 0.0.0.0 20090101000000 text/plain %d\n" % len(version)
    blocks = [(f"{SITE}{path}".encode(), http(body)) for path, body in pages]
    return [first + version + b"\n"] + [
        b"%s 192.0.2.1 20090102030405 text/html %d\n%s\n" % (url, len(block), block)
        for url, block in blocks
    ]


def gzipped(records, level=6):
    return b"".join(gzip.compress(one, level, mtime=0) for one in records)


def zipped(members, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return data.getvalue()


def saved(folder, data, name="test.warc.gz"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
