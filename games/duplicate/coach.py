"""Has the coach play a deal, so that a deal's page can show its calls and cards beside everyone else's."""

import engine
from games.duplicate.matchpoints import score_of
from games.duplicate.tables import BOT_LEVEL
from games.models import Deal
from games.play import bot_turns

#: The coach searches for longer than the bots whom it plays against.
_SECONDS = 2 * bot_turns.SECONDS


def play_deal(deal_id: int) -> None:
    """Store the coach's play for each side that contenders hold, unless it is already stored."""
    if deal := Deal.objects.select_related("deal_set").filter(pk=deal_id, coach_actions__isnull=True).first():
        sides = range(2 if deal.deal_set.movement else 1)
        Deal.objects.filter(pk=deal_id).update(
            coach_actions=[play_out(deal, side, "strong", _SECONDS)[0] for side in sides]
        )


def dealt(deal: Deal) -> engine.Game:
    return engine.new_game(deal.deal_set.game_rules, deal.dealer).deal(deal.deck.split())


def play_out(deal: Deal, side: int, level: str, seconds: float = bot_turns.SECONDS) -> tuple[list[str], int]:
    """Return the actions and the score of a bot that holds one side's cards against the set's bots."""
    game, actions = dealt(deal), []
    while (seat := game.to_act) is not None:
        who, effort = (level, seconds) if game.rules.side_of(seat) == side else (BOT_LEVEL, bot_turns.SECONDS)
        actions.append(bot_turns.repeatable_action(game.view(seat), who, deal.deal_set.bot_seed, effort))
        game = game.apply(actions[-1])
    return actions, score_of(game.scores, side)
