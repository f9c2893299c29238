from tests.people.institution import ORCID, Institution, title


def test_looking_up_and_deciding_on_persons(catalogue, tmp_path, run_json, run_harvester):
    uni = Institution(catalogue, tmp_path)
    uni.each_alone("Anna Müller", "A. Müller", "Andreas Müller")
    uni.see("/seminar", {3: "Ole Fremd"}, own=0.01)
    (tmp_path / "staff.csv").write_text(f"Name;ORCID;Institut\nAnna Müller;{ORCID};Moorkunde\n")
    (tmp_path / "harvester.toml").write_text('[delivery]\nstaff_list = "staff.csv"')

    anna = run_json("people", "find", "Anna", "Müller")[0]["id"]
    assert run_json("people", "confirm", anna, uni.work(1).id)[0]["persons"] == [anna]
    exported = run_json("export", "--unit", "moorkunde", "--person", anna)
    assert [work["custom"]["people"][0]["orcid"] for work in exported] == [ORCID, ORCID]
    (split,) = run_json("people", "split", anna, uni.work(1).id)
    assert split["persons"] == [anna, uni.person(1)]
    shown = run_harvester("people", "show", anna).stdout
    assert all(text in shown for text in (ORCID, "Moorkunde", "Müller, Andreas", title(0)))
    assert [work["title"] for work in run_json("export", "--foreign")] == [title(3)]
    refused = run_harvester("search", "moor", "--unit", "Jura")
    assert (refused.returncode, "no such unit" in refused.stderr) == (2, True)
