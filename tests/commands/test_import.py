from tests.support.harvests import all_works, record, see_list

BIBTEX = r"""
@article{a, author = {Br{\"u}hlmann, Jutta and Oltrogge, Arne}, year = 2021, volume = {7},
  title = {Deichbau und Sturmfluten an der Unterelbe}, journal = {Küstenforschung}}
@article{broken, title = {Never closed
@book{b, author = {Vasseur, Tomoko}, title = {Tides for Beginners}, year = 2001}
"""


def test_good_entries_are_merged_and_a_broken_one_is_named(catalogue, run_harvester, tmp_path):
    see_list(catalogue, "/a", [record("Deichbau und Sturmfluten an der Unterelbe")])
    (tmp_path / "Bestand.bib").write_text(BIBTEX, "cp1252")
    for _ in range(2):
        result = run_harvester("import", "Bestand.bib", "absent.ris", "--holdings")
        assert result.returncode == 1
        assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
            "Bestand.bib",  # its encoding
            "Bestand.bib:4",
            "absent.ris",
        ]
        works = all_works(catalogue)
        assert [(len(w.sightings), w.record.volume, w.held) for w in works] == [
            (2, "7", True),
            (1, "", True),
        ]


def test_a_guessed_encoding_is_reported_and_an_option_overrules_it(tmp_path, run_harvester):
    table = tmp_path / "liste.csv"
    table.write_bytes("Titel;Autor;Jahr\nÜber Gräben;Brühlmann, Jörg;2019\n".encode("cp850"))
    guessed, named = (
        run_harvester("import", table, "--db", tmp_path / "c.db", *option)
        for option in ([], ["--encoding", "cp850"])
    )
    assert guessed.returncode == 0
    assert "liste.csv: not Unicode, so read as" in guessed.stderr
    assert (named.returncode, named.stderr) == (0, "")


def test_a_work_has_its_title_s_language_unless_a_source_names_one(catalogue):
    stated = record("Deichbau und Sturmfluten an der Unterelbe", language="nds")
    see_list(catalogue, "/a", [stated, record("Über die Salzwiesen", year=1999)])
    found = {work.record.language: work.record.inferred for work in all_works(catalogue)}
    assert found == {"nds": [], "de": ["language"]}
