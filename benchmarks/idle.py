"""An idle tick, as a whole process, with 20,000 other mails in the inbox."""

import sys
from datetime import timedelta

from benchmarks.clubs import BotClub
from benchmarks.measuring import Bench, Row, Took, expect, in_turns, peak_megabytes, process

_FLOOR = """
import ssl, sys
import imapclient, peewee, typer
from pydantic import BaseModel

class Settings(BaseModel):
    host: str

host, port, ca_file, user, password = sys.argv[1:]
client = imapclient.IMAPClient(host, int(port), ssl_context=ssl.create_default_context(cafile=ca_file))
client.login(user, password)
client.logout()
"""
_MOST_MEGABYTES = 80


def measure(bench: Bench) -> list[Row]:
    others = bench.scaled(20_000)
    club = BotClub(bench.folder / "club", bench.server, 1, 12)
    mail = club.headed("Socio NUMBER <socioNUMBER@members.example>", "Cena sociale, prenotazione NUMBER")
    mail.set_content("Buongiorno,\nvorrei prenotare due posti per la cena di sabato.\nGrazie\n")
    raw = mail.as_bytes()
    club.post([raw.replace(b"NUMBER", b"%d" % number) for number in range(others)])
    club.tick()
    sent, server = club.count("outgoing"), club.server
    login = [server.host, str(server.port), str(server.ca_file), server.user, server.password]

    def idle_tick() -> Took:
        club.now += timedelta(minutes=2)
        return process(*club.tick_command)[0]

    floor, took = in_turns(15, lambda: process([sys.executable, "-c", _FLOOR, *login])[0], idle_tick)
    command, environment = club.tick_command
    megabytes = peak_megabytes(command, environment)
    imports = process(command, {**environment, "PYTHONPROFILEIMPORTTIME": "1"})[1]
    expect("imapclient" in imports and club.count("bookmark WHERE value LIKE ?", f"%:{others}:%") == 1, "the inbox")
    expect((club.count("incoming"), club.count("outgoing")) == (0, sent), "an idle tick stored or sent mail")
    also = [
        (f"{megabytes:.0f} MB, of {_MOST_MEGABYTES}", megabytes < _MOST_MEGABYTES),
        ("WeasyPrint not loaded", "weasyprint" not in imports),
    ]
    club.now += timedelta(hours=1)
    hourly = process(*club.tick_command)[0]
    return [
        Row(f"An idle tick, with {others:,} other mails in the inbox", took, "Imports and a login", floor, 1.5, also),
        Row("The idle tick that looks into the campaign, once an hour", hourly),
    ]
