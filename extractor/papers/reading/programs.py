"""The converters that some formats need."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.paper import Status

_PACKAGES = {
    "gs": "Ghostscript",
    "tesseract": "Tesseract",
    "antiword": "antiword",
    "unrtf": "UnRTF",
}


def postscript_to_pdf(data: bytes, timeout: float) -> bytes:
    options = [
        "-dSAFER",
        "-dBATCH",
        "-dNOPAUSE",
        "-q",
        "-sDEVICE=pdfwrite",
        "-dAutoRotatePages=/None",
    ]
    with _folder_with(data) as folder:
        _run("PostScript", ["gs", *options, "-sOutputFile=output", "-f", "input"], folder, timeout)
        output = folder / "output"
        return output.read_bytes() if output.exists() else b""


def doc_to_docbook(data: bytes, timeout: float) -> bytes:
    with _folder_with(data) as folder:
        return _run("a DOC file", ["antiword", "-x", "db", "input"], folder, timeout)


def rtf_to_html(data: bytes, timeout: float) -> bytes:
    with _folder_with(data) as folder:
        return _run(
            "an RTF file", ["unrtf", "--html", "--nopict", "--quiet", "input"], folder, timeout
        )


def image_to_hocr(image: bytes, dpi: int, languages: str, timeout: float) -> bytes:
    options = ["--dpi", str(dpi), "-l", languages, "-c", "tessedit_create_hocr=1"]
    with _folder_with(image) as folder:
        return _run("a scan", ["tesseract", "input", "stdout", *options], folder, timeout)


@contextmanager
def _folder_with(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="harvester-") as name:
        (Path(name) / "input").write_bytes(data)
        yield Path(name)


def _run(subject: str, command: list[str], folder: Path, timeout: float) -> bytes:
    package = _PACKAGES[command[0]]
    if not (program := shutil.which(command[0])):
        raise UnreadableDocumentError(
            Status.MISSING_PROGRAM,
            f"reading {subject} needs {package}: install it, with `{command[0]}` on the PATH",
        )
    # Even in safe mode Ghostscript may use the temporary folder, so it gets one of its own.
    environment = os.environ | {"TMPDIR": str(folder), "OMP_THREAD_LIMIT": "1", "GS_OPTIONS": ""}
    try:
        result = subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise UnreadableDocumentError(
            Status.ABORTED, f"{package} did not finish in {timeout:g} seconds"
        ) from error
    if result.returncode:
        raise _failure(
            package, (result.stderr or result.stdout)[:2000].decode("utf-8", "replace").strip()
        )
    return result.stdout


def _failure(package: str, message: str) -> UnreadableDocumentError:
    if "Failed loading language" in message:
        return UnreadableDocumentError(
            Status.MISSING_PROGRAM, "Tesseract lacks the OCR language: install its language data"
        )
    status = Status.ENCRYPTED if "encrypted" in message.lower() else Status.DAMAGED
    first_line = message.partition("\n")[0][:200]
    return UnreadableDocumentError(
        status, f"{package} could not read the file: {first_line or 'no reason given'}"
    )
