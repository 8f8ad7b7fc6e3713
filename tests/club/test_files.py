"""The GM's files: read however they were saved, with each fault named by file, row and mend."""

import io
import zipfile

import openpyxl
import pytest

from pbm.club.settings import read_settings
from pbm.engine.notes import CommandError
from pbm.engine.registry import load_game
from pbm.worker.runtime.renderer import Renderer

PLAYERS = "campaigns/autumn/players.csv"
ROWS = [["name", "email", "type", "gold", "rating", "camp"], ["Niccolò", "n@players.example", "pirates", 20, 95, 30]]
PLAIN = "\n".join(",".join(map(str, row)) for row in ROWS)
MAP = "id,x,y,neighbours\n30,0,0,N\nN,1,0,30 4\n4,2,0,N\n"


def faults(club, language="en"):
    with pytest.raises(CommandError) as refused:
        club.files()
    wording = Renderer(None, load_game("ludus"), language).wording()
    return [wording.say(reason).removeprefix("campaigns/autumn/") for reason in refused.value.reasons]


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Autumn"], [], *ROWS]:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace(",", ";").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        f"Campagna d'autunno,,,\n\n{PLAIN}\n,,,,,\n",
        "NOME; E-mail; Tipo; Oro; Valore; Accampamento; Note\n"
        "Niccolò; N@Players.example; Pirati; 20,0; 95; Rifugio di Sigmar; x",
        "Imię,Adres,Typ,Złoto,Wartość,Obóz\nNiccolò,Nico <n@players.example>,Pirates,20,95,030",
        workbook(),
    ],
    ids=["semicolons", "windows", "utf-16", "title", "italian", "polish", "xlsx"],
)
def test_players_are_read_however_they_were_saved(club, content):
    club.prepare()
    (club.home / PLAYERS).unlink()
    club.write(PLAYERS.replace("csv", "xlsx") if content[:2] == b"PK" else PLAYERS, content)
    (row,) = club.files().setup.players
    assert [row[column] for column in ROWS[0]] == ["Niccolò", "n@players.example", "pirates", "20", "95", "30"]


@pytest.mark.parametrize(("name", "charset"), [("Łukasz", "cp1250"), ("Śląsk", "iso-8859-2"), ("Niccolò", "cp1252")])
def test_an_english_club_reads_names_in_any_code_page(club, name, charset):
    club.prepare()
    club.write(PLAYERS, f"name,email\n{name},n@players.example\n".encode(charset))
    assert [row["name"] for row in club.files().setup.players] == [name]


def test_every_bad_cell_is_named_at_once(club):
    club.prepare()
    club.write(PLAYERS, "name,email,type,gold\nAda,ada.example,pirates,20\n\nBen,b@players.example,Orks Mobs,1.200\n")
    assert faults(club) == [
        "players.csv, row 2: “ada.example” is not a mail address.",
        "players.csv, row 4: type: I do not know “Orks Mobs”. Did you mean Orc Mob?",
        "players.csv, row 4: gold: “1.200” must be a whole number, 0 or more, in plain digits.",
    ]


@pytest.mark.parametrize(
    ("players", "fault"),
    [
        ("name,email,ratign\nAda,a@players.example,5", "row 1: There is no column “ratign”. Did you mean rating?"),
        ("name\nAda", "row 1: The header needs a column email."),
        ("name,email\nAda,a@players.example\nADA,b@players.example", "row 3: ADA is also the name in row 2."),
        ("name,email\nAda,info+ada@club.example", "row 2: info@club.example is the club's own mailbox"),
        ("name,email,camp\nAda,a@players.example,17", "row 2: Market Square (17) is not a camp"),
        ("name,email,base\nAda,a@players.example,13", "row 2: A base is given as its 2d6 roll"),
    ],
)
def test_a_fault_in_the_players_says_how_to_mend_it(club, players, fault):
    club.prepare()
    club.write(PLAYERS, players)
    assert faults(club)[0].startswith(f"players.csv, {fault}")


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("5,3,0,4", "row 5: 5 borders 4, but not the other way round. Add 5 to the neighbours of 4"),
        ("5,3,0,6\n6,4,0,5", "row 5: No warband can reach 5."),
        ("5,3,0,6", "row 5: 5 borders 6, which has no row."),
        ("4,3,0,N", "row 5: 4 has two rows."),
        ("41,3,0,4", "row 5: id: I do not know “41”."),
        ("1,3,0,4", "row 5: The camp 1 borders the district 4."),
    ],
)
def test_a_fault_in_the_map_says_how_to_mend_it(club, rows, fault):
    club.prepare([{"name": "Ada"}])
    club.write("campaigns/autumn/map.csv", MAP + rows)
    assert faults(club)[0].startswith(f"map.csv, {fault}")


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ("truns = 3", "row 3: There is no setting truns. Did you mean turns?"),
        ("turns = dodici", "row 3: This line cannot be read."),
        ('[deadlines]\nmove = "sometime"', "row 4: deadlines.move: “sometime” is not a deadline."),
        ('[deadlines]\nbatle = "3 days"', "row 4: There is no setting deadlines.batle. Did you mean battle?"),
        ('[rules]\nentrances = "all"', "row 4: rules.entrances must be nearest or any."),
    ],
)
def test_a_fault_in_the_settings_says_how_to_mend_it(club, settings, fault):
    club.prepare(settings=settings)
    assert faults(club)[0].startswith(f"campaign.toml, {fault}")


def test_faults_are_worded_in_the_clubs_language(club):
    club.prepare(settings="truns = 3")
    assert faults(club, "it") == ["campaign.toml, riga 3: L'impostazione truns non esiste. Intendevi turns?"]


def test_a_sheet_that_unpacks_to_over_50_mb_is_refused_unopened(club):
    club.prepare()
    with zipfile.ZipFile(club.home / PLAYERS, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", bytes(50_000_001))
    assert "over 50 MB" in faults(club)[0]


def test_a_password_never_goes_unencrypted_beyond_loopback(club):
    club.prepare()
    club.configure('[imap]\nhost = "imap.club.example"\nsecurity = "none"\npassword_env = "X"')
    assert "would send the password unprotected" in faults(club)[0]


def test_a_provider_stands_for_both_servers_and_shares_the_login(club):
    club.configure('provider = "Microsoft365"\n[imap]\ntoken_command = "token"')
    settings = read_settings(club.home)
    assert (settings.imap.host, settings.smtp.host) == ("outlook.office365.com", "smtp.office365.com")
    assert (settings.smtp.security, settings.smtp.token_command) == ("starttls", "token")


def test_the_same_slip_under_two_headings_is_told_twice(club):
    server = 'host = "mail.club.example"\npassword_env = "WORD"\nsecurity = "ssl"'
    club.configure(f"[imap]\n{server}\n[smtp]\n{server}")
    assert [fault.split()[1] for fault in faults(club)] == ["imap.security", "smtp.security"]


def test_a_password_file_under_nobodys_home_is_missing(club):
    club.configure('[imap]\nhost = "mail.club.example"\npassword_file = "~password.txt"')
    with pytest.raises(CommandError) as refused:
        read_settings(club.home).imap.secret(club.home)
    assert [(one.file, one.what.kind) for one in refused.value.reasons] == [("~password.txt", "file_missing")]


def players_in(club, content):
    club.prepare()
    club.write(PLAYERS, content)
    return {row["name"]: row["email"] for row in club.files().setup.players}


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize(
    "rows",
    [
        'Ada,a@x.example,"late\nBen,b@x.example,\nCat,c@x.example,\n',
        'Ada,a@x.example,"late\nBen,b@x.example\n"Cat",c@x.example,\n',
        'Ada,a@x.example,"late\nBen,b@x.example,moves 5"\nCat,c@x.example,\n',
        '"Ada,a@x.example,\nBen,b@x.example,\n',
        'Ada,a@x.example,"late',
    ],
)
def test_an_unclosed_quote_is_named_at_its_row(club, rows, delimiter):
    club.prepare()
    club.write(PLAYERS, f"name,email,notes\nEva,e@x.example,\n{rows}".replace(",", delimiter))
    (fault,) = faults(club)
    assert fault.startswith("players.csv, row 3: A quotation mark opens here")


def test_closed_quotes_may_hold_commas_and_lines(club):
    content = 'name,email,notes\nAda,a@x.example,"late, often,\nbut pays"\n"Big" Ben,b@x.example,moves 5"\n'
    assert list(players_in(club, content)) == ["Ada", "Big Ben"]


def test_a_numbered_name_is_a_player_and_a_comment_is_not(club):
    content = "name,email\n#1 Rats,r@x.example\n# Ben,b@x.example\n#to do\n#ask Cat, or Dan\nAda,a@x.example"
    assert list(players_in(club, content)) == ["#1 Rats", "Ada"]


def test_a_row_that_may_be_a_comment_is_not_dropped_in_silence(club):
    club.prepare()
    club.write(PLAYERS, "name,email\nAda,a@x.example\n#Rats,r@x.example")
    assert faults(club)[0].startswith("players.csv, row 3: “#Rats” begins with #")


@pytest.mark.parametrize(
    "cell",
    [
        "Ada L <a@x.example> a2@x.example",
        "a@x.example; Ada at work <a2@x.example>",
        "'a@x.example' <a@x.example>; Ada <mailto:a2@x.example> (work)",
    ],
)
def test_every_address_in_a_cell_is_read(club, cell):
    assert players_in(club, f"name,email\nAda,{cell}") == {"Ada": "a@x.example a2@x.example"}


def test_a_mistyped_second_address_is_named(club):
    club.prepare()
    club.write(PLAYERS, "name,email\nAda,Ada <a@x.example> a2.x.example")
    assert faults(club) == ["players.csv, row 2: “a2.x.example” is not a mail address."]


def sheet_with(cell, value):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "email"])
    book.active.append(["Ada", "a@x.example"])
    book.active[cell] = value
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("mark", "\u202e\u2067\u200f\u061c\xad")
def test_invisible_marks_are_taken_out_of_names(club, mark):
    assert list(players_in(club, f"name,email\nA{mark}da,a@x.example")) == ["Ada"]
    assert list(players_in(club, sheet_with("A2", f"A{mark}da"))) == ["Ada"]


@pytest.mark.parametrize("cell", ["A10001", "CW1"])
def test_a_sheet_past_the_limits_is_refused_and_not_cut(club, cell):
    club.prepare()
    club.write(PLAYERS, sheet_with(cell, "Ben"))
    assert "at most 10000 rows and 100 columns" in faults(club)[0]


def test_a_roster_of_61_lines_is_told_the_limit(club):
    club.prepare([{"name": "Ada", "type": "skaven"}])
    club.write("campaigns/autumn/rosters/Ada.txt", "HERO Snik, Assassin Adept: sword\n" + "STASH sling\n" * 60)
    assert "A roster has at most 60 lines" in faults(club)[0]
