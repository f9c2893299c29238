import gzip

from tests.support.deposit_server import SECRET
from tests.support.dspace_server import DSpaceServer
from tests.support.small_list import ENTRIES, publication_page


def test_the_archive_gets_each_work_it_lacks_exactly_once(
    configure, night, site, repository, tmp_path
):
    held = ENTRIES[0]
    creators = ["Brühlmann, Jutta", "Oltrogge, Arne"]
    repository.put("oai:archive:1", title=held.title, creator=creators, date=str(held.year))

    with DSpaceServer() as archive:
        configure(f'[[nightly.holdings]]\nurl = "{repository.url}"\n{archive.toml}')

        def queue():
            return sorted(item.title for item in archive.queue)

        def titles(entries):
            return sorted(entry.title for entry in entries)

        first = night(env=archive.environment)
        assert (first["delivered"], first["held"], queue()) == (3, 1, titles(ENTRIES[1:4]))

        second = night(env=archive.environment)
        assert (second["new"], second["delivered"], len(queue())) == (0, 0, 3)

        site.pages["/pub.html"] = publication_page(ENTRIES[:6])
        third = night(env=archive.environment)
        assert (third["new"], third["delivered"], queue()) == (2, 2, titles(ENTRIES[1:6]))

        site.pages["/pub.html"] = publication_page(ENTRIES)
        archive.lose_next_reply = True
        fourth = night(env=archive.environment)
        assert not archive.lose_next_reply
        assert (fourth["delivered"], queue()) == (1, titles(ENTRIES[1:]))

        after = night("--no-harvest", env=archive.environment)
        assert (after["delivered"], queue()) == (0, titles(ENTRIES[1:]))

    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        data = path.read_bytes()
        assert SECRET.encode() not in (gzip.decompress(data) if path.suffix == ".gz" else data)
