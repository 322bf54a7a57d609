"""A valid body for each API route that takes one, using the ids of the scene's rows."""


def bodies(rows, players):
    captain, rival, mate, _, spare = players
    sides, us, them = [[captain], [rival]], rows["entry"], rows["other_entry"]
    team = {"name": "New", "squad": [captain, mate], "captain": captain}
    series = {"name": "S", "competitions": [rows["running"]], "place_points": [3], "best": 1}
    friendly = {"sides": sides, "games": [0, 1], "played_at": "2025-01-01T10:00:00Z"}
    return {
        "POST /clubs": {"name": "New", "slug": "new", "k_factor": 20},
        "POST /tables": {"preset": "pitch", "house_rules": {}, "seats": ["me", "open"], "turn_seconds": 30},
        "PUT /clubs/{slug}/k-factor": {"k_factor": 20},
        "POST /clubs/{slug}/players": {"name": "F", "rating": 1500, "bot": "easy"},
        "PATCH /players/{id}": {"name": "G", "email": "g@example.org"},
        "POST /players/{id}/merge": {"duplicate": spare},
        "POST /clubs/{slug}/teams": team,
        "PUT /teams/{id}": team,
        "POST /clubs/{slug}/competitions": {
            "name": "Cup",
            "format": "knockout",
            "preset": "don",
            "house_rules": {},
            "best_of": 3,
        },
        "POST /competitions/{id}/entries": {"players": [spare], "name": "Spare", "seed": 5},
        "POST /competitions/{id}/rounds": {"number": 2, "at_dead_end": "finish"},
        "POST /competitions/{id}/matches": {"round": 2, "entries": [us, them], "starts_at": "2027-01-01T20:00"},
        "PATCH /competitions/{id}/scheme": {"points": {"win": 3}, "rank_by": ["wins"], "rounds": 3},
        "POST /competitions/{id}/ties": {"entries": [us, them], "play_off": True},
        "PUT /competitions/{id}/groups": {"groups": [[], [rows["grouped_entry"]]]},
        "PUT /competitions/{id}/hall": {"tables": 3, "minutes": 20, "check_in_open": False},
        "PUT /competitions/{id}/hall/sharing": {"event": rows["running"]},
        "POST /competitions/{id}/hall/arrivals": {"names": "Walk In", "who": ["new"]},
        "POST /competitions/{id}/hall/time": {"matches": [rows["queued"]]},
        "PUT /entries/{id}/check-in": {"checked_in": True},
        "PUT /entries/{id}/pin": {"table": 1},
        "PUT /singles/{id}/check-in": {"checked_in": True},
        "PUT /matches/{id}/table": {"table": 2, "swap": True},
        "PATCH /entries/{id}": {"name": "Renamed"},
        "POST /entries/{id}/replace": {"name": "Newcomers", "players": [spare]},
        "POST /entries/{id}/deductions": {"points": 1, "reason": "Late"},
        "PUT /entries/{id}/venue": {"venue": "Crown"},
        "PUT /matches/{id}/line-ups": {"entry": us, "tables": [[captain, mate]]},
        "PUT /matches/{id}/result": {"games": [0, 1], "hang_jacks": [0, 0], "later": "void"},
        "POST /matches/{id}/result/preview": {"by_game": [{"points": [14, 3]}]},
        "POST /matches/{id}/reports": {"absent": [them]},
        "POST /matches/{id}/confirm": {"entry": them},
        "PUT /matches/{id}/date": {"starts_at": "2099-01-01T20:00", "venue": "Crown"},
        "PUT /matches/{id}/proposals": {"times": ["2099-01-01T20:00"]},
        "POST /clubs/{slug}/results": friendly,
        "PATCH /results/{id}": friendly,
        # This route's body is a file, so any text will do.
        "POST /clubs/{slug}/imports": {},
        "PATCH /imports/{id}": {"answers": {"dates": "dmy"}},
        "POST /imports/{id}/confirm": {"skip_bad_rows": True},
        "POST /clubs/{slug}/exports": {"what": "standings", "format": "csv", "competition": rows["running"]},
        "POST /clubs/{slug}/seasons": {
            "league": "L",
            "name": "S",
            "preset": "don",
            "starts_on": "2027-01-01",
            "divisions": ["One"],
        },
        "PATCH /seasons/{id}": {
            "name": "S",
            "starts_on": "2027-01-01",
            "match_time": "19:00",
            "time_zone": "UTC",
            "weeks": 9,
            "blank_weeks": ["2027-02-02"],
            "at_deadline": "forfeit",
        },
        "POST /seasons/{id}/divisions": {"name": "Second"},
        "POST /seasons/{id}/close": {"next_name": "Next", "starts_on": "2098-01-01", "moves": []},
        "POST /clubs/{slug}/series": series,
        "PUT /series/{id}": series,
    }
