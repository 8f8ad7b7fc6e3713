"""The tick after `pbm start`, with 120 players and with 12: everybody's first mail, with its PDFs."""

from email import message_from_bytes, policy

from benchmarks.clubs import BotClub
from benchmarks.measuring import Bench, Row, Took, expect, in_turns, process


def measure(bench: Bench) -> list[Row]:
    few = bench.scaled(12, least=2)
    clubs = {n: BotClub(bench.folder / str(n), bench.server, 1, n, first_tick=False) for n in (few, 10 * few)}
    megabytes = {}

    def first_tick(players: int) -> Took:
        run = clubs[players].copied_to(bench.folder / "run")
        took = process(*run.tick_command)[0]
        sent = [path.read_bytes() for path in run.home.glob("mail/sent/new/*")]
        mails = (message_from_bytes(raw, policy=policy.default) for raw in sent)
        pdfs = [sum(part.get_content_subtype() == "pdf" for part in mail.walk()) for mail in mails]
        expect(not run.count("outgoing WHERE status != 'sent'"), "the first mail")
        expect(sum(count >= 2 for count in pdfs) >= players, "a map and a sheet for everybody")
        megabytes[players] = sum(map(len, sent)) / 1e6
        # The limit is on CPU time, which is the same however many cores share the PDFs.
        return Took(took.cpu, took.cpu)

    small, large = in_turns(1, lambda: first_tick(few), lambda: first_tick(10 * few))
    also = [(f"{megabytes[10 * few]:.0f} MB of mail against {megabytes[few]:.0f}", True)]
    return [Row(f"The first tick with {10 * few} players, in CPU time", large, f"{few} players", small, 11, also)]
