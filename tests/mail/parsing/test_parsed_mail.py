import base64
import hashlib

import pytest

from pbm.mail.parsing.parsed_mail import parse_mail
from pbm.mailboxes import mailbox_of
from tests.mail.samples import MARKERS, mail, multipart, read, with_body

IMAGE = "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\nAAAA"
POLISH = "WEJŚCIE Brama\nODWIEDŹ wieżę, sprzedaj włócznię i książkę"


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("ADA+Ludus@Home.Example", "ada+ludus@home.example"),
        ("Rossi, Ada <ada@home.example>", "ada@home.example"),
        ('"Ada <ada@home.example>" <eve@else.example>', "eve@else.example"),
        ("ada@home.example <eve@else.example>", "eve@else.example"),
        ("eve@else.example (<ada@home.example>)", "eve@else.example"),
        ("=?utf-8?q?=3Cada=40home.example=3E?= <eve@else.example>", "eve@else.example"),
        ("Ada Rossi ada@home.example", "ada@home.example"),
        ("Ada :) [club] <ada@home.example>", "ada@home.example"),
        ("(" * 5000, ""),
        ("ada@", ""),
        ('"', ""),
    ],
)
def test_the_sender_is_the_address_and_never_the_shown_name(header: str, sender: str) -> None:
    assert read(mail(From=header)).sender == sender


def test_a_mailbox_has_no_case_and_no_tag() -> None:
    assert mailbox_of("Ada+a+b@Home.Example") == "ada@home.example"
    assert mailbox_of("+39123@sms.example") == "+39123@sms.example"


def test_a_subject_is_decoded_to_one_line() -> None:
    subject = "Odp: =?UTF-8?Q?=C5?=\n =?utf-8?Q?=BC_a=0Ab?= i =?iso-8859-2?B?tg==?= =?x?q?c?="
    assert read(mail(Subject=subject)).subject == "Odp: ż a b i śc"


def test_references_begin_with_the_mail_answered() -> None:
    raw = mail(Message_ID="<>", In_Reply_To="<3@club.example> (x)", References="<1@c.example>\n <2@c.example>")
    assert (read(raw).message_id, read(raw).references) == ("", ("<3@club.example>", "<2@c.example>", "<1@c.example>"))


@pytest.mark.parametrize("actual", ["utf-8", "utf-16", "cp1250", "iso-8859-2"])
@pytest.mark.parametrize("declared", ["utf-8", "us-ascii", "iso-8859-1", "odd", "zlib"])
def test_polish_survives_a_wrong_charset(actual: str, declared: str) -> None:
    content = base64.b64encode(POLISH.encode(actual))
    raw = mail(content, Content_Type=f"text/plain; charset={declared}", Content_Transfer_Encoding="BASE64")
    assert read(raw, "pl").text == POLISH


@pytest.mark.parametrize("language", ["en", "it", "pl"])
@pytest.mark.parametrize(("text", "charset"), [("Miloš", "ISO-8859-2"), ("ś", "latin2"), (POLISH, "windows-1250")])
def test_a_right_charset_label_is_believed(text: str, charset: str, language: str) -> None:
    assert read(mail(text.encode(charset), Content_Type=f"text/plain; charset={charset}"), language).text == text


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("=?iso-8859-2?q?Milo=B9?= <m@home.example>", "Miloš"),
        ('"Rossi, Niccolò" <m@home.example>', "Rossi, Niccolò"),
        ("Łukasz =?utf-8?q?=C5=BBak?= <m@home.example>", "Łukasz Żak"),
        ("m@home.example", ""),
    ],
)
def test_the_sender_name_is_decoded(header: str, name: str) -> None:
    parsed = read(mail(From=header))
    assert (parsed.sender_name, parsed.sender) == (name, "m@home.example")


@pytest.mark.parametrize(
    "parameter",
    [
        "filename*=utf-8''%C5%9Al%C4%85sk.csv",
        "filename*=iso-8859-2'pl'%A6l%B1sk.csv",
        "filename*1*=%9Al%C4%85sk;\n filename*0*=utf-8''%C5; filename*2=.csv",
        'filename="=?utf-8?q?=C5=9Al=C4=85sk.csv?="',
        'filename="Śląsk.csv"',
    ],
)
def test_a_file_name_is_decoded(parameter: str) -> None:
    part = f"Content-Disposition: attachment; {parameter}\n\na,b"
    assert read(with_body(multipart("mixed", "\nSTAY", part))).files == (("Śląsk.csv", b"a,b"),)


@pytest.mark.parametrize(
    "header",
    [
        "Content-Type: text/plain; name*",
        "Content-Type: text/plain; charset*=a; charset*0=b",
        "Content-Type: multipart/mixed; boundary*=a; boundary*0=b",
        "Content-Type: multipart/mixed; boundary*=idna''%ff",
        "not a header\nTo: a:b;c",
    ],
)
def test_a_malformed_header_does_not_lose_the_text(header: str) -> None:
    assert read(with_body(f"{header}\n\nSTAY")).text == "STAY"


def test_an_unindented_boundary_parameter_is_found() -> None:
    inner = multipart("alternative", "\nSTAY", boundary="inner").replace("; boundary", ";\nboundary")
    assert read(with_body(multipart("mixed", inner))).text == "STAY"


def test_italian_survives_a_missing_charset() -> None:
    assert read(mail("Città è “così”".encode("cp1252")), "it").text == "Città è “così”"


def test_invisible_characters_go_and_accents_are_composed() -> None:
    assert read(mail("\ufeffRO\0UTE\xa025\u200b\r\nOBO\u0301Z 3")).text == "ROUTE 25\nOBÓZ 3"


def test_quoted_printable_is_decoded() -> None:
    assert read(mail("OB=C3=93Z= \n 30 = ok", Content_Transfer_Encoding="quoted-printable")).text == "OBÓZ 30 = ok"


def test_flowed_text_is_unwrapped_within_each_quote_level() -> None:
    parsed = read(mail("ROUTE 25, \r\n18\r\n> a \r\n> b \r\nSTAY", Content_Type="text/plain; format=flowed"))
    assert (parsed.text, parsed.quoted) == ("ROUTE 25, 18\n\nSTAY", "a b")
    assert read(mail("ROU \nTE 25", Content_Type="text/plain; Format=Flowed; DelSp=Yes")).text == "ROUTE 25"


@pytest.mark.parametrize(
    "page",
    [
        "<div>ROUTE 25 &gt; 18</div><div>ACTION control<br></div>",
        "<?xml version='1.0'?><title>BUY x</title><style>p{}</style><b>ROU</b>TE&nbsp;25 > 18<br>ACTION\ncontrol",
        "<p class=MsoNormal><span>ROUTE\n25 &gt; 18<o:p></o:p></span></p><!--[if mso]>x<![endif]--><p>ACTION control",
        "<pre>ROUTE 25 &gt; 18\nACTION control</pre>",
        "<ul><li>ROUTE 25 &gt; 18<li>ACTION control</ul>",
        "<table><tr><td>ROUTE<td>25 &gt; 18<tr><th>ACTION</th><td>control</td></tr></table>",
        "<table><tr><td>\n<p>ROUTE</p>\n</td><td><p>25 &gt; 18</p><p>ACTION control</p></td></tr></table>",
        '<blockquote style="margin:0 0 0 40px;border:none">ROUTE 25 &gt; 18</blockquote>ACTION control',
        '<div style="display:none"><div>a</div>BUY x</div><a title="a>b">ROUTE 25 &gt; 18</a><br>ACTION control',
        "ROUTE 25 &gt; 18<div>ACTION control</div>On 1 May 2027, C <c@club.example> wrote:<blockquote>BUY x<p>BUY y",
        "<div>ROUTE 25 &gt; 18</div>ACTION control<br>-- <br>Ada",
    ],
)
def test_html_reads_as_it_looks(page: str) -> None:
    assert read(mail(page, Content_Type="text/html")).text == "ROUTE 25 > 18\nACTION control"


@pytest.mark.parametrize(("plain", "text"), [("STAY", "STAY"), (" ", "MOVE b3"), ("This mail is in HTML.", "MOVE b3")])
def test_the_plain_alternative_is_read_unless_it_says_nothing(plain: str, text: str) -> None:
    assert read(with_body(multipart("alternative", f"\n{plain}", "Content-Type: text/html\n\nMOVE b3"))).text == text


@pytest.mark.parametrize("headers", ["", 'Content-Type: text/html; name="ATT00001.htm"\n'])
def test_text_on_both_sides_of_an_image_is_read(headers: str) -> None:
    assert read(with_body(multipart("mixed", "\nROUTE 25", IMAGE, f"{headers}\nSTAY"))).text == "ROUTE 25\nSTAY"


def test_a_text_attachment_is_new_even_after_a_quote_but_an_attached_mail_is_not() -> None:
    parts = [
        "\nAttached.\n-----Original Message-----\nTurn 2",
        "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename*=utf-8''a.TXT\n\nROUTE 25",
        "Content-Type: message/rfc822\n\nFrom: ben@home.example\n\nBUY sword",
    ]
    parsed = read(with_body(multipart("mixed", *parts)))
    assert (parsed.text, parsed.unmarked) == ("Attached.\n\nROUTE 25", "Turn 2")
    assert parsed.quoted.endswith("BUY sword")


@pytest.mark.parametrize("body", ["ROUTE 25", "--other\nContent-Type: text/plain\n\nROUTE 25", "--cut\n\nROUTE 25"])
def test_a_broken_multipart_still_gives_its_text(body: str) -> None:
    assert read(mail(body, Content_Type="multipart/mixed; boundary=cut")).text == "ROUTE 25"


def test_a_second_delivery_has_the_same_fingerprint() -> None:
    raw = mail("ROUTE 25\nSTAY\n", Message_ID="<1@home.example>")
    again = b"Received: by mx.club.example\r\n" + raw.replace(b"\n", b"\r\n").replace(b"Re:", b"[SPAM] Re:")
    assert read(again).fingerprint == read(raw).fingerprint


def test_the_fingerprint_is_the_one_that_clubs_have_stored() -> None:
    with_id = mail("Città\r\nSTAY\r\n", Message_ID="<1@home.example>")
    identity = b"['ada@home.example', '<1@home.example>']"
    assert read(with_id).fingerprint == hashlib.sha256(identity + "Città\nSTAY".encode()).hexdigest()
    without_id = mail("STAY", Date="1 Mar 2027 10:00 +0000", Subject="=?utf-8?q?Citt=C3=A0?=")
    identity = rb"['ada@home.example', '1 Mar 2027 10:00 +0000', 'Citt\xe0']"
    assert read(without_id).fingerprint == hashlib.sha256(identity + b"STAY").hexdigest()


def test_different_mails_have_different_fingerprints() -> None:
    mails = [
        mail(Message_ID="<1@home.example>"),
        mail(Message_ID="<2@home.example>"),
        mail("STAY", Message_ID="<1@home.example>"),
        mail(Message_ID="<1@home.example>", From="ben@home.example"),
        mail(Date="1 Mar 2027 10:00 +0000"),
        mail(Date="8 Mar 2027 10:00 +0000"),
        mail(Date="8 Mar 2027 10:00 +0000", Subject="Re: Turn 3"),
    ]
    assert len({read(raw).fingerprint for raw in mails}) == 7


def test_a_flood_of_lines_is_refused() -> None:
    assert read(mail("\n" * 600_001, Content_Type="image/png")).refused == "too-much-text"


def nested(depth: int) -> bytes:
    part = "\nSTAY"
    for level in range(depth):
        part = multipart("mixed", part, boundary=f"level{level}")
    return with_body(part)


def test_a_mail_at_the_limits_is_read() -> None:
    assert read(nested(20)).text == "STAY"
    assert read(with_body(multipart("mixed", "\nSTAY", *[IMAGE] * 499))).text == "STAY"
    assert len(read(mail("x" * 2**20)).text) == 2**20


def test_a_mail_over_a_limit_keeps_its_headers_and_names_the_limit() -> None:
    parsed_mails = [
        read(nested(21)),
        read(with_body(multipart("mixed", "\nSTAY", *[IMAGE] * 500))),
        read(mail("x" * (2**20 + 1))),
        read(mail(To="x" * 2**19)),
        read(mail("x" * 30 * 2**20)),
        parse_mail(mail(""), MARKERS, truncated=True),
    ]
    limits = ["too-deep", "too-many-parts", "too-much-text", "too-much-text", "too-large", "too-large"]
    assert [parsed.refused for parsed in parsed_mails] == limits
    assert {(parsed.sender, parsed.subject, parsed.text) for parsed in parsed_mails} == {
        ("ada@home.example", "Re: Turn 2", "")
    }
