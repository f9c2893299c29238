"""What the user is told about the parts of a site that a crawl could not read."""

from collections.abc import Mapping, Sequence

_MAX_HOSTS = 10


def about_hosts(skipped: Mapping[str, str]) -> list[str]:
    lines = [f"{host} was skipped: {reason}" for host, reason in skipped.items()]
    if len(lines) > _MAX_HOSTS:
        lines[_MAX_HOSTS:] = [f"in all, {len(skipped):,} hosts were skipped"]
    return lines


def about_scripts(urls: Sequence[str], rendered: bool) -> list[str]:
    if not urls:
        return []
    advice = (
        "if the scripts come from other domains, list those in crawl.script_hosts"
        if rendered
        else "--render reads them, with the 'render' extra and Chromium"
    )
    return [f"scripts seem to build the lists of {len(urls):,} pages, such as {urls[0]}; {advice}"]
