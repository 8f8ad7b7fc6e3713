import pytest

from tests.mail.samples import mail, read

ORDERS = "ENTRATA Porta Nord\npercorso 25, 18"
NOTICE = "Turn 2 is open.\nROUTE 1, 2"
MARKED = "> Turn 2 is open.\n> ROUTE 1, 2"
ATTRIBUTION = "On Mon, 1 Mar 2027 at 09:00, Club <info@club.example> wrote:"

ATTRIBUTIONS = [
    ATTRIBUTION,
    "On Monday, March 1, 2027, 9:00 AM, The Club <\ninfo@club.example> wrote:",
    "On Mon, Mar 1, 2027 at 9:00 AM The Club <info@club.example\n> wrote:",
    "---- On Mon, 01 Mar 2027 09:00:00 +0100 Club <info@club.example> wrote ----",
    "Il giorno lun 1 mar 2027 alle ore 09:00 Circolo\n<info@club.example> ha\nscritto:",
    "Il 01/03/27 09:00, Circolo ha scritto:",
    "lunedì 1 marzo 2027, 09:00 +0100 da Circolo  info@club.example :",
    "pon., 1 mar 2027 o 09:00 Klub\n<info@club.example> napisał(a):",
    "W dniu 1.03.2027 o 09:00, Klub pisze:",
    "Dnia Poniedziałek, 1 Marca 2027 09:00 Klub < info@club.example > napisał(a)",
    "Wiadomość napisana przez Klub <info@club.example> w dniu\n01.03.2027, o godz. 09:00:",
    "Am 01.03.2027 um 09:00 schrieb Verein <info@club.example>:",
]
HEADER_BLOCKS = [
    "________________\nFrom: Club <info@club.example>\nSent: Monday, March 1, 2027 9:00\nTo: Ada\nSubject: Turn 2",
    "*From:* Club\n*Sent:* 01/03/2027 09:00\n*To:* Ada\n*Subject:* Turn 2",
    "-----Messaggio originale-----\nDa: Circolo [mailto:info@club.example]\nInviato: 1 marzo 2027\nOggetto: Turno 2",
    "-------- Messaggio originale --------Da: C <info@club.example> Data: 01/03/27 09:00 A: Ada Oggetto: Turno 2",
    "Od: Klub <info@club.example>\n\nWysłano: 1 marca 2027 09:00\n\nDo: Ada\n\nTemat: Tura 2",
    'Temat: Tura 2\nData: 2027-03-01 9:00\nNadawca: "Klub" &lt;info@club.example>\nAdresat: Ada\nDW:',
    "Da: C <info@club.example>\nRisposta: C\nData: 1 marzo 2027\nA: a@home.example,\n b@home.example\nOggetto: Turno 2",
    "Von: Verein <info@club.example>\nGesendet: 1. März 2027 09:00\nAn: Ada\nBetreff: Zug 2",
]


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADER_BLOCKS)
def test_a_quote_without_marks_is_cut_whole(introduction: str) -> None:
    parsed = read(mail(f"{ORDERS}\n{introduction}\n\n{NOTICE}"))
    assert (parsed.text, parsed.unmarked) == (ORDERS, NOTICE)
    assert parsed.quoted.endswith(NOTICE)


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADER_BLOCKS)
def test_a_reply_below_a_marked_quote_is_kept(introduction: str) -> None:
    parsed = read(mail(f"{introduction}\n\n{MARKED}\n{ORDERS}"))
    assert (parsed.text, parsed.unmarked) == (ORDERS, "")
    assert parsed.quoted.endswith(NOTICE)


def test_one_blank_line_stands_wherever_a_quote_was() -> None:
    body = f"Hi\n\n\nall\n\n{ATTRIBUTION}\n> Where?\nROUTE 25\n\n>> What?\n> Well?\n\n\nACTION control\n"
    assert read(mail(body)).text == "Hi\n\n\nall\n\nROUTE 25\n\nACTION control"


def test_a_reply_between_the_attribution_and_its_quote_is_kept() -> None:
    assert read(mail(f"{ATTRIBUTION}\nROUTE 25\n{MARKED}")).text == "ROUTE 25"


def test_an_older_reply_inside_an_unmarked_quote_is_not_fresh() -> None:
    parsed = read(mail(f"Thanks\n{ATTRIBUTION}\nBUY sword\n> {ATTRIBUTION}\n{MARKED}"))
    assert (parsed.text, parsed.unmarked) == ("Thanks", "BUY sword")


def test_a_reply_below_an_unmarked_quote_can_be_recovered() -> None:
    parsed = read(mail(f"{HEADER_BLOCKS[0]}\nACTION: camp\n{NOTICE}\n\n{ORDERS}\nSent from my iPhone"))
    assert (parsed.text, parsed.unmarked) == ("", f"ACTION: camp\n{NOTICE}\n\n{ORDERS}")


def test_a_wrapped_quote_line_that_lost_its_mark_is_not_fresh() -> None:
    full_line = "> To choose the way that your warband takes this turn, write for instance"
    parsed = read(mail(f"{ORDERS}\n{HEADER_BLOCKS[5]}\n\n{full_line}\nROUTE 1, 2\n> Good luck"))
    assert (parsed.text, parsed.unmarked) == (ORDERS, "ROUTE 1, 2")


@pytest.mark.parametrize(
    "text",
    [
        "Da: 25\nA: 18\nData: domani\nAZIONE controllo",
        "Od: 3\nDo: 5",
        "On Friday Ben wrote:\nROUTE 25",
        "My orders for 7 March 2027:\nROUTE 25",
        "On 07/03/2027 at 21:00 I am away, so\nhere they are:\nROUTE 25",
        "JOIN: ada@home.example\nName: Ada\nType: Skaven\nCamp: 30",
        "Inviato da Marco: percorso 25",
        "Sent from my sickbed, as I lost my phone.\nROUTE 25",
        "-----\nROUTE 25 > 18\n_____\nACTION control",
        "Original message\nROUTE 25",
    ],
)
def test_lines_that_only_resemble_a_marker_stay(text: str) -> None:
    assert read(mail(text)).text == text


@pytest.mark.parametrize("last_line", ["EXTEND 2027-03-09 21:00", "JOIN Ada <ada@home.example>", "Do: 5"])
@pytest.mark.parametrize("introduction", [ATTRIBUTION, "Club <info@club.example> wrote:", HEADER_BLOCKS[4]])
def test_the_line_right_above_an_introduction_stays(last_line: str, introduction: str) -> None:
    assert read(mail(f"{last_line}\n{introduction}\n{MARKED}")).text == last_line


@pytest.mark.parametrize("glued", [f"{ATTRIBUTION}Turn 2 is open.", f"{HEADER_BLOCKS[3]}\nTurn 2 is open."])
def test_an_order_glued_to_an_introduction_stays(glued: str) -> None:
    parsed = read(mail(f"ROUTE 25{glued}"))
    assert (parsed.text, parsed.unmarked) == ("ROUTE 25", "Turn 2 is open.")


@pytest.mark.parametrize(
    "signature",
    [
        "Sent from my iPhone",
        "Sent from my Fairphone",
        "Get Outlook for Android<https://links.example/x>",
        "Inviato da smartphone Samsung Galaxy S21.",
        "-- Inviato da Libero Mail per Android",
        "Wysłane z iPhone’a",
        "Wysłano z mojego smartfona Samsung Galaxy",
        "--",
    ],
)
def test_an_order_below_a_signature_line_survives(signature: str) -> None:
    assert read(mail(f"Hi\n{signature}\nROUTE 25, 18")).text == "Hi\n\nROUTE 25, 18"


@pytest.mark.parametrize("line", ["BUY mace Sent from my iPhone", "Sent from my iPhone BUY mace"])
def test_an_order_on_the_line_of_a_signature_survives(line: str) -> None:
    assert read(mail(line)).text == "BUY mace"


def test_what_follows_a_signature_delimiter_is_quoted_until_the_quote() -> None:
    parsed = read(mail(f"Hi\n-- \nAda\nROUTE 25, 18\n{MARKED}\nACTION control"))
    assert (parsed.text, parsed.signature) == ("Hi\n\nACTION control", "Ada\nROUTE 25, 18")
    assert parsed.quoted == f"Ada\nROUTE 25, 18\n{NOTICE}"


@pytest.mark.parametrize(
    ("subject", "banner"),
    [("Look", "---------- Forwarded message ---------\n"), ("Look", "Inizio messaggio inoltrato:\n\n"), ("PD: x", "")],
)
def test_a_forward_is_quoted_but_not_offered_for_recovery(subject: str, banner: str) -> None:
    parsed = read(mail(f"See this\n\n{banner}{HEADER_BLOCKS[1]}\n\n{ORDERS}", Subject=subject))
    assert (parsed.text, parsed.unmarked) == ("See this", "")
    assert parsed.quoted.endswith(ORDERS)
