"""An invented university, a list at a time. A work is known by a number, which gives its title."""

import random
from dataclasses import replace
from functools import cache

from citation_styles.names import parse_name
from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.merging.refresh import update_people
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.sightings import store_list
from harvester.core.captures import Provenance
from tests.support.deliveries import Library
from tests.support.harvests import night, record

HOST = "https://www.uni-erlenfurt.de"
ORCID = "0000-0002-1825-0097"


def word(seed):
    draw = random.Random(seed).choice
    return "".join(draw("bdfgklmnprstwz") + draw("aiou") for _ in range(4))


@cache
def title(number):
    return " ".join(word(f"{number} {place}") for place in range(5)).capitalize()


def stranger(seed):
    return f"{word(f'given {seed}')} {word(f'family {seed}')}".title()


class Institution(Library):
    def see(self, path, entries, owner="", own=1.0, merge=True, on_night=0):
        """`entries` maps each work's number to its authors, or to its record."""
        found = [
            (Hit(text=one.raw, owner=parse_name(owner) if owner else None, own=own), replace(one))
            for number, entry in entries.items()
            for one in [record(title(number), entry) if isinstance(entry, str) else entry]
        ]
        url = path if "://" in path else HOST + path
        store_list(self.catalogue, Provenance(url, night(on_night)), "Publikationen", found)
        if merge:
            merge_pending(self.catalogue)

    def each_alone(self, *authors):
        """Works 0, 1 and so on, each on a page of its own."""
        for number, names in enumerate(authors):
            self.see(f"/work-{number}", {number: names}, merge=False)
        merge_pending(self.catalogue)

    def employ(self, *rows):
        path = self.settings["staff_list"] = self.folder / "staff.csv"
        path.write_text("\n".join(["Nachname;Vorname;ORCID;Fakultät;Institut;Von;Bis", *rows]))
        update_people(self.catalogue, self.config.delivery)

    def works(self, **filters):
        return list(iter_works(self.catalogue, Selection(**filters)))

    def work(self, number):
        everything = self.works(statuses=list(WorkStatus))
        (found,) = (work for work in everything if work.record.title == title(number))
        return found

    def numbers(self, **filters):
        titles = {work.record.title for work in self.works(**filters)}
        return [number for number in range(1000) if title(number) in titles]

    def person(self, number, position=0):
        return self.work(number).people[position].person_id

    def first_authors(self, count):
        """As "aab": the same letter for the same person."""
        ids = [self.person(number) for number in range(count)]
        return "".join("abcdefgh"[list(dict.fromkeys(ids)).index(id_)] for id_ in ids)

    def rule(self, decide, *arguments):
        with deciding(self.catalogue, "Reviewer Rehbein") as action:
            decide(action, *arguments)
        return action.id
