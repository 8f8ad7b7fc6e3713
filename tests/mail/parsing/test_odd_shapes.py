from base64 import b64encode
from urllib.parse import quote

import pytest

from pbm.mail.quoting.signatures import work_signature
from tests.mail.samples import MARKERS, mail, read


def test_base64_with_padding_on_every_line_loses_no_text() -> None:
    lines = ["STAY\n", "GOLD 5\n", "RATING 1\n", "Città"]
    body = b"\n".join(b64encode(line.encode()) for line in lines)
    assert read(mail(body, Content_Transfer_Encoding="base64")).text == "".join(lines)


def test_a_buttons_subject_and_body_are_decoded_but_a_link_is_not() -> None:
    subject, link = "Re: Tura 1 [c 1.1 #ABC]", "See https://club.example/a%20b%0A"
    parsed = read(mail(f"{quote('WEJŚCIE N')}%0D%0ASTAY\n{link}\n100%20", Subject=quote(subject)))
    assert (parsed.subject, parsed.text) == (subject, f"WEJŚCIE N\nSTAY\n{link}\n100%20")


@pytest.mark.parametrize(
    ("text", "is_reaction"),
    [
        ("[like]  Ada Rossi reacted to your message:", True),
        ("👍 Ada ha reagito al tuo messaggio:", True),
        ("❤️\n\nAda reacted via Gmail\n<https://mail.example/about>", True),
        ("Ben reacted to your message badly", False),
        ("STAY\n👍 Ben reacted to your message:", False),
    ],
)
def test_a_reaction_is_known_by_its_text(text: str, is_reaction: bool) -> None:
    assert read(mail(text)).is_reaction == is_reaction


def test_a_standard_reaction_is_known_by_its_disposition() -> None:
    assert read(mail("👍", Content_Disposition="reaction")).is_reaction


def test_the_author_behind_a_mailing_list_is_its_reply_to() -> None:
    headers = {"From": "Ada via Club <all@club.example>", "Reply_To": "ada@home.example"}
    assert read(mail(**headers, List_Post="<mailto:all@club.example>")).sender == "ada@home.example"
    assert read(mail(**headers)).sender == "all@club.example"


@pytest.mark.parametrize(
    "block",
    [
        "Gesendet: Montag, 22. März 2027 um 10:20 Uhr\nVon: a@home.example\nAn: c@club.example\nBetreff: Zug",
        "De : Ada <a@home.example>\n\nEnvoyé : lundi 22 mars 2027 10:20\n\nÀ : Club\n\nObjet : Tour",
        "发件人：a@home.example\n发送时间：2027年3月22日 10:20\n收件人：Club\n主题：Turn",
        "Feladó: a@home.example\nElküldve: 2027. március 22., hétfő 10:20\nTárgy: Re: Turn [c 1.1 #ABC]",
    ],
)
@pytest.mark.parametrize("above", ["ROUTE 25", "Scadenza: 09/03/2027 21:00"])
def test_a_header_block_is_known_in_any_language(above: str, block: str) -> None:
    assert read(mail(f"{above}\n{block}\nSTAY")).text == above


CARD = "Ada Rossi\nResponsabile vendite\nTel. +39 02 1234567"
NOTICE = (
    "This email is confidential, and only for its intended recipient. If you are not that\n"
    "person, please notify the sender and delete it."
)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"STAY\n\n{CARD}\n\n{NOTICE}", "STAY"),
        (f"STAY\n\nI sell the sword.\n{NOTICE}", "STAY\n\nI sell the sword."),
        (f"STAY\n{CARD}\nPS: I sell the sword", "STAY\nPS: I sell the sword"),
        ("Call me\nAda\n333 1234567", "Call me\nAda\n333 1234567"),
        ("Hi\nAda\nwe take the market\ncall 333 1234567", "Hi\nAda\nwe take the market\ncall 333 1234567"),
    ],
)
def test_only_a_business_card_and_a_legal_footer_are_a_work_signature(text: str, kept: str) -> None:
    lines = text.splitlines()
    cut = work_signature(lines, {"ada"}, MARKERS)
    assert "\n".join(line for at, line in enumerate(lines) if at not in cut).strip() == kept
