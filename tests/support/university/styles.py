"""A work as an HTML reference, in each of the styles that the site uses."""


def listed(names, conjunction):
    *others, last = map(str, names)
    return f"{', '.join(others)}{conjunction}{last}" if others else last


def _sentence(text):
    return text if text.endswith("?") else f"{text}."


def _source(work, journal, paper):
    """Where the work appeared; the two templates are filled with its fields."""
    if work.type == "book":
        return f"{work.place}: {work.publisher}, {work.year}"
    if work.type == "article":
        return f"Preprint, {work.year}"
    if not work.pages:
        return f"{work.container}, {work.year}"
    return (journal if work.volume else paper).format_map(vars(work))


def htwg(work):
    names = "; ".join(f"{person.family}, {person.given}" for person in work.authors)
    source = _source(
        work,
        journal="In: {container} {volume} ({year}), {issue}, S. {pages}",
        paper="In: {container}, {year}, S. {pages}",
    )
    return f"{names}: {work.title}; {source}."


def mla(work):
    first, *others = work.authors
    names = listed([f"{first.family}, {first.given}", *others], ", and ")
    source = _source(
        work,
        journal="<i>{container}</i> {volume}.{issue} ({year}): {pages}",
        paper="<i>{container}</i>. {year}. {pages}",
    )
    return f"{names}. “{_sentence(work.title)}” {source}."


def apa(work):
    names = listed([f"{person.family}, {person.given[0]}." for person in work.authors], ", &amp; ")
    source = _source(
        work,
        journal="<i>{container}</i>, <i>{volume}</i>({issue}), {pages}",
        paper="In <i>{container}</i> (pp. {pages})",
    ).removesuffix(f", {work.year}")
    return f"{names} ({work.year}). {_sentence(work.title)} {source}."


def iso690(work):
    names = "; ".join(f"{person.family.upper()}, {person.given}" for person in work.authors)
    source = _source(
        work,
        journal="<i>{container}</i>, {year}, {volume}. Jg., Nr. {issue}, S. {pages}",
        paper="In: <i>{container}</i>. {year}. S. {pages}",
    )
    return f"{names}. {_sentence(work.title)} {source}."


def title_first(work, owner):
    """As people list their own work: the title, and only the co-authors."""
    others = [person for person in work.authors if person != owner]
    company = f" (mit {listed(others, ' und ')})" if others else ""
    source = _source(
        work,
        journal="{container} {volume} ({year}), S. {pages}",
        paper="in: {container}, {year}, S. {pages}",
    )
    return f"<b>{work.title}</b>{company}, {source}."
