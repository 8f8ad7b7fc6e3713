"""Commands for trying pbm out, and for looking into what it does."""

from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from pbm.cli.output import Terminal, print_fitted, print_json
from pbm.cli.parameters import AsJson, Language, game_option
from pbm.engine.notes import CommandError, Fault, note

_DEMO_HOME = Path("outputs/demo")


def demo(
    context: typer.Context,
    game: Annotated[str, game_option("The game to play. Default: the main one.")] = "",
    language: Language = "en",
) -> None:
    """Watch bots play a sample campaign by mail.

    It runs the real worker, in --home or else outputs/demo, and contacts no server.
    """
    from pbm.engine.registry import default_game
    from pbm.worker.commands.demo import play_demo

    terminal: Terminal = context.obj
    terminal.home = terminal.named_home or _DEMO_HOME
    terminal.language = language if language in ("it", "pl") else "en"
    terminal.game = game
    with terminal.refusals():
        for progress in play_demo(terminal.home, game or default_game(), language):
            terminal.say(progress)


def explain(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Saved mails (.eml).")],
    as_json: AsJson = False,
) -> None:
    """Show how pbm reads saved mails. Changes nothing."""
    from pbm.worker.commands.explain import explanations

    terminal: Terminal = context.obj
    with terminal.refusals():
        for found in explanations(terminal.home, files):
            if as_json:
                print_json(found)
                continue
            terminal.say(note(f"explained_{found['kind']}", **{key: found[key] for key in ("file", "rule", "player")}))
            text, proposed = found["text"].splitlines(), ["; ".join(reading) for reading in found["proposed"]]
            for mark, lines in (("|", text), ("=", found["orders"]), ("?", proposed), ("!", found["problems"])):
                for line in lines:
                    typer.echo(f"  {mark} {line}")
            for fired in found["order_rules"]:
                what = note(f"explained_{fired['outcome']}", rule=fired["rule"], orders="; ".join(fired["orders"]))
                typer.echo(f"  {terminal.words(what)}")


def simulate(
    context: typer.Context,
    game: Annotated[str, game_option("The game to play.")],
    players: Annotated[int, typer.Option(min=1, metavar="N", help="How many bots.")] = 6,
    turns: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 12, or to the end if the game has one.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed plays the same campaign.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Let bots play on the rules alone. Prints the final status."""
    from pbm.engine.simulation import public_status, simulate
    from pbm.worker.commands.scaffold import game_named
    from pbm.worker.runtime.renderer import Renderer

    terminal: Terminal = context.obj
    with terminal.refusals():
        rules = game_named(game)
        length = turns or (None if rules.ends_itself else 12)
        state = deque(simulate(rules, players, length, seed), maxlen=1)[0].state
    status = {"campaign": "simulation", **public_status(rules, state)}
    if as_json:
        print_json(status)
    else:
        shown = {"status": status, "position": rules.view(state, None)}
        print_fitted(Renderer(None, rules, "en").page("mail/status.txt", shown))


def verify(
    context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="A published dice.json.")]
) -> None:
    """Check a turn's rolls against its seed. Needs no club folder."""
    from pydantic import ValidationError

    from pbm.club.text_files import read_text
    from pbm.engine.dice_file import DiceFile

    terminal: Terminal = context.obj
    with terminal.refusals():
        try:
            dice = DiceFile.model_validate_json(read_text(file, str(file)))
        except ValidationError:
            raise CommandError(Fault(file=str(file), what=note("not_a_dice_file"))) from None
        if mismatches := dice.mismatches():
            raise CommandError(*mismatches)
    physical = sum(roll.physical for roll in dice.rolls)
    hashes = [seed.commitment for seed in dice.seeds]
    terminal.say(note("dice_verified", rolled=len(dice.rolls) - physical, physical=physical, hashes=hashes))
