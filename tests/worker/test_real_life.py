"""Mail as it goes in real life: second tries, odd quotes, chat, and the club's other business."""

import shutil
import textwrap

import pytest

from pbm.worker.archive import back_up, restore
from tests.harness import GM, MOVE, THREE_PLAYERS


def italian(club):
    club.configure('language = "it"')
    return club


def mails_after(club, who, text, **options):
    club.tick()
    before = len(club.all_sent())
    club.post(who, text, **options)
    club.tick()
    return club.all_sent()[before:]


def to(who, mails):
    return [mail for mail in mails if mail.to.startswith(f"{who.lower()}@")]


def stands(club, who="Ada"):
    return club.ask(who, "STATUS").text


def gold(club, who="Ada"):
    return club.status()["players"][who]["gold"]


def outlook(mail):
    head = f"Da: autumn <info@club.example>\nInviato: lunedì 2 marzo 2026 10:00\nA: {mail.to}\nOggetto: {mail.subject}"
    return f"{'_' * 32}\n{head}\n\n{mail.text}"


def interia(mail, width):
    """Wrapped quote lines lose their mark."""
    body = "".join("> " + "\n".join(textwrap.wrap(line, width)) + "\n" for line in mail.text.splitlines())
    head = f'Temat: {mail.subject}\nData: 2026-03-02 10:00\nNadawca: "autumn" &lt;info@club.example>'
    return f"{head}\nAdresat: {mail.to}\n\n{body}"


def restored(club, archive):
    club.wait(hours=1)
    home = club.home.parent / "restored"
    restore(home, archive, club.now)
    shutil.copytree(club.home / "mail", home / "mail")
    club.home = home
    club.tick()


def test_an_order_put_on_its_own_line_as_pbm_asked_is_taken(club):
    club.start().ask("Ada", "STAY")
    assert "line of its own" in club.ask("Ada", "Here is my new move: DESTINATION N, ACTION control").text
    mails_after(club, "Ada", f"Here is my new move:\n{MOVE}")
    assert "› North Gate" in stands(club)


@pytest.mark.parametrize("top", ["Ciao,", "Ada", "Saluti\nAda"])
def test_an_order_below_an_outlook_quote_survives_a_greeting_above(club, top):
    italian(club).start()
    club.ask("Ada", f"{top}\n\n{outlook(club.latest('Ada'))}\nSOSTA")
    assert "Ada" not in club.status()["waiting_for"]


def test_totals_typed_inside_the_quote_count_beside_an_order_above(club):
    italian(club).start().battle()
    quote = outlook(club.latest("Ada")).replace("li tolgo io dopo.", "li tolgo io dopo.\nORO 55\nVALORE 120")
    assert "55" in club.ask("Ada", f"VINCITORE Ada\n\n{quote}").text


def test_a_move_under_a_message_is_not_relayed(club):
    italian(club).start()
    sent = mails_after(club, "Ada", "Messaggio a Ben: ci vediamo venerdì\nDestinazione N\nAzione controllo")
    assert not any("Destinazione N" in mail.text for mail in to("Ben", sent))


def test_wrapped_chat_does_not_replace_a_move(club):
    club.start().ask("Ada", MOVE)
    mails_after(club, "Ada", "Is the club open on Friday? My cousin is visiting and needs somewhere to\nstay.\n\nAda")
    assert "› North Gate" in stands(club)


def test_wrapped_chat_does_not_report_a_tie(club):
    italian(club).start().battle()
    chat = "Giochiamo venerdì. Con la banda che mi ritrovo firmerei subito per un\npareggio."
    assert not to("Ben", mails_after(club, "Ada", chat))


def test_wrapped_chat_does_not_pause(club):
    italian(club).start()
    mails_after(club, GM, "Ciao, a Pasqua siamo quasi tutti via e mi chiedevo se non convenga una\npausa.")
    assert not club.status()["paused"]


def test_an_interia_quote_does_not_rewind(club):
    italian(club).start().battle()
    club.ask("Ada", "WINNER Ada")
    club.ask("Ben", "DISPUTE")
    club.do("WINNER Ada")
    asked = club.ask(GM, "REWIND 1")
    mails_after(club, GM, f"Ci penso su\n\n{interia(asked, 60)}", to=asked)
    assert club.status()["turn"] == 2


def test_an_interia_quote_enters_no_rolls(club):
    club.start()
    answer = club.ask(GM, f"Nice\n\n{interia(club.latest(GM), 66)}")
    assert answer.subject.startswith("Not accepted"), answer.text


@pytest.mark.parametrize("width", [60, 66, 70])
def test_a_move_above_an_interia_quote_stands(club, width):
    italian(club).start().battle().do("WINNER Ada")
    club.tick()
    answer = club.ask("Ada", f"SOSTA\n\n{interia(club.latest('Ada'), width)}")
    assert "Ada" not in club.status()["waiting_for"], answer.text


def test_replace_before_the_notice_leaves_does_not_stop_the_clock(club):
    club.start().do("RESOLVE")
    club.do("REPLACE Ada dan@players.example")
    for days in (0, 6, 6, 6):
        club.tick(days=days)
    assert club.status()["turn"] > 2


@pytest.mark.parametrize("reply", ["Sì", "Sì, confermo grazie"])
def test_a_yes_to_the_question_confirms_or_is_answered(club, reply):
    italian(club).start().ask("Ada", "SOSTA")
    club.ask("Ada", MOVE, subject="mossa")
    assert to("Ada", mails_after(club, "Ada", reply))


def test_confirming_and_repeating_the_order_after_the_deadline_counts(club):
    club.start().tick(days=6, hours=23)
    question = club.ask("Ada", MOVE, subject="move")
    club.wait(hours=2)
    mails_after(club, "Ada", f"CONFIRM\n{MOVE}", to=question)
    club.tick(hours=11)
    assert "N" in club.status()["players"]["Ada"]["footholds"]


def test_resolve_mentions_a_held_order_that_came_in_time(club):
    club.start().ask("Ada", MOVE, subject="move")
    answer, stood = club.attempt("RESOLVE")
    assert stood
    assert "not confirmed, from Ada" in answer


def test_the_summary_keeps_the_question(club):
    club.start()
    for _ in range(20):
        club.post("Ada", "STATUS")
    club.tick()
    club.post("Ada", MOVE, subject="move")
    club.post("Ada", "STATUS")
    club.tick()
    club.tick(hours=2)
    assert "CONFIRM" in club.latest("Ada").text


def test_late_totals_are_held_with_a_warning_about_the_fee(club):
    players = [{**player, "camp": 2} for player in THREE_PLAYERS[:2]] + THREE_PLAYERS[2:]
    asked = club.start(players).battle("E").latest("Ada")
    club.do("WINNER Ada")
    assert "fees and other payments of that turn are already made" in club.ask("Ada", "GOLD 55", to=asked).text
    assert gold(club) == 15


def test_a_total_with_the_number_first_is_flagged(club):
    text = italian(club).start().battle().ask("Ada", "VINCITORE Ada\nOro 50\n2 malapietre\nValore 120").text
    assert "Non accettato: «2 malapietre»" in text


def test_a_signature_sets_no_rating(club):
    italian(club).start().ask("Ada", "SOSTA\n\n-- \nAda Rossi\nBanda: I Lupi\nValore 85")
    assert club.status()["players"]["Ada"]["rating"] == 100


def test_do_as_prints_no_sealed_move_where_a_gm_plays(club):
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "email": "gm@club.example"}]).do("DESTINATION NB", "Ada")
    assert not any("› North Breach" in club.attempt(line, "Ada")[0] for line in ("STATUS", "FOO"))


def test_do_as_prints_no_move_that_came_by_mail(club):
    club.start().ask("Ada", "DESTINATION NB\nACTION control")
    club.ask("Ben", "DESTINATION NB", subject="no code")
    answers = [club.attempt(line, "Ada") for line in ("STATUS", "hello", "ACTION trade", "ACTION explore")]
    answers.append(club.attempt("CONFIRM 1", "Ben"))
    assert [stood for _, stood in answers] == [True, False, False, True, True]
    assert not any("North Breach" in text for text, _ in answers)
    club.tick()
    assert all(part in club.latest("Ada").text for part in ("› North Breach", "Your action there: explore"))


def test_do_as_names_no_hidden_card_in_answer_to_a_wrong_line(club):
    club.start([{"name": "Ann", "writer": "Kafka"}, {"name": "Bo"}], game="dream-masters")
    assert not any("H3" in club.attempt(line, "Ann")[0] for line in ("PLAY xyz", "IF ATTACKED PLAY xyz"))
    club.tick()
    assert "“PLAY H3”" in club.sent("Ann")[1].text


def test_a_refused_for_tells_the_gm_no_destination(club):
    club.start().ask("Ada", "DESTINATION NB\nACTION control")
    assert "North Breach" not in club.ask(GM, "FOR Ada ACTION trade").text


def test_a_move_without_keywords_is_not_passed_to_a_gm_who_plays(club):
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "email": "gm@club.example"}])
    assert not any("North Gate" in mail.text for mail in to(GM, mails_after(club, "Ben", "North Gate, control")))


def test_replay_all_keeps_a_battle_report_for_its_phase(club, tmp_path):
    club.start()
    back_up(club.home, tmp_path / "b.zip")
    club.ask("Ada", MOVE)
    club.ask("Ben", MOVE)
    club.tick(days=8)
    club.ask("Ada", "WINNER Ada\nGOLD 55")
    club.ask("Ben", "AGREE")
    restored(club, tmp_path / "b.zip")
    club.do("REPLAY all")
    club.tick()
    assert not any("no battle to report" in mail.text for mail in club.sent("Ada"))


def test_reopen_after_a_restore_loses_no_mail(club, tmp_path):
    club.start().do("RESOLVE")
    club.do("REWIND 1 CONFIRM")
    club.tick()
    back_up(club.home, tmp_path / "b.zip")
    club.do("REOPEN")
    club.ask("Ada", MOVE)
    restored(club, tmp_path / "b.zip")
    club.do("REOPEN")
    club.do("REPLAY all")
    club.do("RESUME")
    assert "Ada" not in club.status()["waiting_for"]


def test_it_does_not_say_that_no_mail_is_left_while_some_is(club, tmp_path):
    club.start()
    back_up(club.home, tmp_path / "b.zip")
    club.tick(days=8)
    club.ask("Ada", MOVE)
    restored(club, tmp_path / "b.zip")
    assert "no mail is left" not in club.do("REPLAY all")
    assert not club.attempt("RESUME")[1]


def test_extend_is_not_undone_by_the_early_close(club):
    club.start()
    for who in ("Ada", "Ben", "Cat"):
        club.ask(who, "STAY")
    club.ask(GM, "EXTEND 3 days")
    club.tick(hours=13)
    assert club.status()["turn"] == 1


@pytest.mark.parametrize(
    ("who", "subject", "text"),
    [
        ("Ada", "Bilancio", "Buongiorno,\nvi giro il riepilogo.\n\nENTRATE: 420 euro\nCASSA: 1.250 euro\n\nAda"),
        ("Ada", "Quote 2026", "Ciao a tutti,\nCassa: 350\nSaluti"),
        ("Ada", "Verbale", "VERBALE ASSEMBLEA\nPresenti: Ada, Ben\nASSENTE: Cat\nSi approva il bilancio."),
        (GM, "Affitto sede", "Buongiorno,\nin allegato la fattura.\nSCADENZA: 31/03/2026\nGrazie"),
        (GM, "Chiavi", "PER FAVORE chiudete la porta quando uscite."),
    ],
)
def test_club_business_is_not_answered(club, who, subject, text):
    assert not mails_after(italian(club).start(), who, text, subject=subject)


def test_enrolling_in_a_painting_class_is_not_a_join(club):
    text = "Buongiorno, vorrei iscrivere mio figlio al corso di pittura del sabato. Quanto costa?"
    assert not mails_after(italian(club).start(), "x", text, sender="mamma@else.example", subject="Iscrizione")


def test_a_fresh_mail_with_a_plain_order_is_not_dropped(club):
    text = "Ciao Marco,\nscusa il ritardo, ecco la mia mossa.\n\nsosta\n\nA presto\nAda"
    assert mails_after(italian(club).start(), "Ada", text, subject="Mossa turno 1")


def test_two_weeks_is_not_the_second_of_september(club):
    assert "lunedì 16 marzo 2026" in italian(club).start().ask("Ada", "ASSENTE 2 settimane").text


def test_a_deadline_next_year_shows_its_year(club):
    answer, stood = club.start().attempt("DEADLINE 1 March")
    assert stood
    assert "March 1, 2027" in answer


def test_an_hour_is_not_a_year(club):
    italian(club).start().do("SCADENZA 15 marzo alle 20")
    assert club.status()["deadline"] == "2026-03-15T19:00:00Z"


def test_cancel_in_reply_to_a_question_keeps_the_standing_move(club):
    club.start().ask("Ada", MOVE)
    club.ask("Ada", "STAY", subject="move")
    club.ask("Ada", "Cancel")
    assert "Ada" not in club.status()["waiting_for"]


def test_chat_does_not_bring_down_a_whole_move(club):
    italian(club).start().ask("Ada", "DESTINAZIONE N\nAZIONE controllo\n\nMossa azzardata, ciao")
    assert "Ada" not in club.status()["waiting_for"]


def test_vince_may_sign_his_report(club):
    club.start([{**THREE_PLAYERS[0], "name": "Vince"}, *THREE_PLAYERS[1:]]).battle()
    assert "Not accepted" not in club.ask("Vince", "WINNER Ben\n\nVince").text


def test_no_is_not_a_filler(club):
    assert "there: explore" not in club.start().ask("Ada", "DESTINATION N\nACTION no exploration").text


def test_resend_after_a_rewind_sends_no_undone_results(club):
    club.start().do("RESOLVE")
    club.tick()
    club.do("REWIND 1 CONFIRM")
    assert not any("turn 2 is open" in mail.subject for mail in mails_after(club, "Ada", "RESEND"))


def test_a_newcomer_is_not_asked_again_for_everything(club):
    club.start()
    details = "JOIN Dan\nTYPE pirates\nGOLD 30\nRATING 100\nHEROES 5\nCAMP 30"
    mails_after(club, "Dan", details, subject="hi")
    assert not any("Reply with these" in mail.text for mail in to("Dan", mails_after(club, GM, "APPROVE Dan")))


def test_italian_help_says_tutti(club):
    assert "MESSAGGIO all" not in italian(club).start().ask("Ada", "AIUTO").text


def test_agree_means_the_report_that_it_answers(club):
    club.start().battle().ask("Ada", "WINNER Ben")
    told = club.latest("Ben")
    club.ask("Ada", "WINNER Ada")
    assert "settled: won by Ada" not in club.ask("Ben", "AGREE", to=told).text


def test_a_resent_change_of_gold_is_held(club):
    club.start().battle().do("WINNER Ada", "Ada")
    club.do("AGREE", "Ben")
    club.tick()
    asked = club.latest("Ada")
    club.ask("Ada", "GOLD +30", to=asked)
    club.ask("Ada", "GOLD +30", to=asked)
    assert gold(club) == 50


def test_set_to_the_reported_total_is_not_doubled(club):
    club.start().battle().ask("Ada", "WINNER Ada\nGOLD 50")
    club.do("SET Ada gold 50")
    club.ask("Ben", "AGREE")
    assert gold(club) == 50
