CRITERIA = {
    "points": "Table points",
    "wins": "Matches won",
    "games_for": "Games won",
    "games_against": "Fewest games lost",
    "game_difference": "Game difference",
    "head_to_head": "Head to head",
    "hang_jacks_for": "Hang jacks",
    "hang_jacks_against": "Fewest Jacks hung",
    "buchholz": "Buchholz",
    "sonneborn_berger": "Sonneborn–Berger",
}


DEFAULT_ORDER = ("points", "head_to_head", "game_difference", "games_for")


SWISS_ORDER = ("points", "buchholz", "sonneborn_berger", "game_difference")
