import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name
from harvester.catalogue.people.staff import StaffMember
from harvester.catalogue.people.staff_file import MAX_BYTES, configured_staff, read_staff_list
from harvester.core.config.delivery import DeliveryConfig
from harvester.core.errors import UsageError

ORCID = "0000-0002-1825-0097"
JUTTA = Name("Brühlmann", "Jutta")


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "staff.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_staff_list(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"Family name,Given name,ORCID,From,To\nBrühlmann,Jutta,{ORCID},2009,2017\n",
        f"Name;Vorname;ORCID;von;bis\r\nBrühlmann;Jutta;{ORCID};1.4.2009;30.9.17".encode("cp1252"),
        f"Name\tORCID\tYears\nBrühlmann, Jutta\torcid.org/{ORCID}\t2009–17".encode("utf-16"),
        f"\ufeffsep=;\nPersonal\n\nName;Orcid;Jahre\nProf. Dr. Jutta Brühlmann;{ORCID};2009-2017",
        "Nr;Nachname;Vorname;ORCID;Eintritt;Austritt\n1; Brühlmann ;Jutta;218250097;39904;2017,0",
        f"Name;ORCID;Vertragsbeginn;Vertragsende\nJutta Brühlmann;{ORCID};01.04.2009;30.09.2017",
        f"Name,ORCID,Hire date,Termination date\nJutta Brühlmann,{ORCID},4/1/2009,9/30/2017",
    ],
)
def test_a_list_as_spreadsheets_save_it(read, content):
    staff = read(content)
    assert staff.named(JUTTA) == [StaffMember(JUTTA, ORCID, "", 2009, 2017)]
    assert not [problem for problem in staff.problems if ", line" in problem]


@pytest.mark.parametrize(
    ("period", "years"),
    [
        ("2009", (2009, 2009)),
        ("2009-", (2009, None)),
        ("2009 – heute", (2009, None)),
        ("seit 04/2009", (2009, None)),
        ("bis 2017", (None, 2017)),
        ("1998/02", (1998, 2002)),
        ("unbefristet", (None, None)),
    ],
)
def test_years_of_employment(read, period, years):
    (member,) = read(f"Name;Jahre\nJutta Brühlmann;{period}").named(JUTTA)
    assert (member.first_year, member.last_year) == years


def test_bad_cells_are_named_and_the_rest_is_used(read):
    staff = read(
        "Nachname;Vorname;ORCID;GND;Von\n"
        "Brühlmann;Jutta;0000-0002-1825-0098;https://d-nb.info/gnd/100000000X\n"
        "Wendt;Ole;;;irgendwann\n"
        ";Arne;-\n"
    )
    assert staff.named(Name("Bruehlmann", "J.")) == [StaffMember(JUTTA, gnd="100000000X")]
    assert [problem.partition("staff.csv, ")[2] for problem in staff.problems] == [
        "line 2: 0000-0002-1825-0098 is no valid ORCID",
        "line 3: irgendwann is no year or date",
        "line 4: no family name",
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no known column heading"),
        ("ORCID;Von\n1;2", "no column of names"),
        ("Name;ORCID\n", "it names nobody"),
        (b"PK\x03\x04", "not a readable .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "an .xls file, or one with a password"),
        pytest.param(b"x" * (MAX_BYTES + 1), "larger than 20 MB", id="large"),
    ],
)
def test_a_useless_list_is_refused(read, content, complaint):
    with pytest.raises(UsageError, match=f"delivery.staff_list: .*staff.csv: {complaint}"):
        read(content)


@given(st.lists(st.text("0129.,-/ Xaü²", max_size=12), min_size=6, max_size=6))
def test_no_row_spoils_the_others(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "any-staff.csv"
    path.write_text(f"Name;ORCID;GND;Von;Bis;Jahre\n{';'.join(cells)}\nJutta Brühlmann\n")
    assert read_staff_list(path).named(JUTTA) == [StaffMember(JUTTA)]


@pytest.mark.parametrize("cell", ["123456789.0", "123.456.789", "123\xa0456\xa0789,00"])
def test_a_gnd_that_was_formatted_as_a_number(tmp_path, cell):
    path = tmp_path / "staff.csv"
    path.write_text(f"Nachname;Vorname;GND\nWendt;Ole;{cell}\n", encoding="utf-8")
    (member,) = read_staff_list(path).named(Name(family="Wendt"))
    assert member.gnd == "123456789"


@pytest.mark.parametrize("row", ["Total", "Summe Geographie;;2", "Gesamt:;2", "Sum", ";;Total"])
def test_a_row_of_totals_is_no_person(read, row):
    staff = read(f"Nachname;Vorname;Fakultät\nSum;Ida\n{row}\n")
    assert ([member.name for member in staff.members], staff.problems) == ([Name("Sum", "Ida")], [])


def test_a_workbook_is_read_with_all_its_visible_sheets(read):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Stand: März"])
    header = ["Name", "Vorname", "Institut", "Fakultät", "GND", "Vertragsbeginn", "Vertragsende"]
    sheets = {
        "Aktive": ["Brühlmann", "Jutta", "Küste; Meer", "Geo", 123456789, date(2009, 4, 1)],
        "Ehemalige": ["Wendt", "Ole", None, None, None, 2001, "bald"],
        "Entwurf": ["Muster", "Max"],
    }
    for name, row in sheets.items():
        sheet = book.create_sheet(name)
        for cells in (["Personal"], [], header, row):
            sheet.append(cells)
    sheet.sheet_state = "hidden"
    book.save(data)
    staff = read(data.getvalue())
    assert staff.members == [
        StaffMember(JUTTA, "", "123456789", 2009, None, ("Geo", "Küste; Meer"))
    ]
    assert "sheet Sheet: not used" in staff.problems[0]
    assert staff.problems[1].endswith("sheet Ehemalige, line 4: bald is no year or date")


def test_unused_columns_and_a_guessed_encoding_are_named(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("Nachname;Vorname;Raum;Ende der Probezeit\nDvořáček;Jiří;12;\n", "cp1250")
    guess, unused = read_staff_list(path).problems
    assert "staff.csv: not Unicode, so read as" in guess
    assert unused.endswith("staff.csv: columns that are not used: Raum, Ende der Probezeit")
    staff = configured_staff(DeliveryConfig(staff_list=path, staff_list_encoding="windows-1250"))
    assert (staff.members[0].name, staff.problems) == (Name("Dvořáček", "Jiří"), [unused])
    with pytest.raises(ValueError, match="no such encoding"):
        DeliveryConfig(staff_list_encoding="Excel")


@pytest.mark.parametrize(
    "headings",
    [
        "Beginn der Beschäftigung;Ende des Vertrags",
        "Eintrittstermin;Befristet bis",
        "Original Hire Date;Term Date",
        "HireDate;Last day worked",
    ],
)
def test_other_words_for_the_start_and_end_of_employment(read, headings):
    rows = (
        "Brühlmann;Jutta;20090401;20170930;2010\nRoth;Ida;00.00.0000\n2 Beschäftigte\nStand: 1.3.25"
    )
    staff = read(f"Name;Vorname;{headings};Ende der Probezeit\n{rows}")
    assert [(one.first_year, one.last_year) for one in staff.members] == [
        (2009, 2017),
        (None, None),
    ]
    assert [problem.rpartition(": ")[2] for problem in staff.problems] == ["Ende der Probezeit"]
