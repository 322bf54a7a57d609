"""Tests the layouts that clubs and public results files use. The names and scores are made up."""

import pytest

from tests.tournaments.spreadsheets.reading_helpers import obstacles, read_matches, understood

TWO = "Ann Lee v Bo King 3-1 | Cy Diaz v Di Ross 0-2"
WINS = "Ann Lee v Bo King 1-0 | Cy Diaz v Di Ross 0-1"
BY_WINNER = "Ann Lee v Bo King 3-1 | Di Ross v Cy Diaz 2-0"
PAIRS = "Ann Lee+Bo King v Cy Diaz+Di Ross 3-1"


def sheet(text):
    """Expand a case into CSV: @A to @D are four people, @1 and @2 are two dates, and " / " is a line break."""
    names = {"@A": "Ann Lee", "@B": "Bo King", "@C": "Cy Diaz", "@D": "Di Ross", "@1": "2025-01-14", "@2": "2025-01-21"}
    for short, long in names.items():
        text = text.replace(short, long)
    return text.replace(" / ", "\n")


LAYOUTS = {
    "football, with odds": (
        "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HS,AS,HC,AC,B365H,B365D,B365A"
        " / E0,14/01/2025,20:00,@A,@B,3,1,H,12,9,4,5,1.4,4.5,8 / E0,21/01/2025,15:00,@C,@D,0,2,A,7,11,2,6,2.1,3.3,3.6",
        TWO,
    ),
    "football, said three times": (
        "Date,Season,home,visitor,FT,hgoal,vgoal,division,tier,totgoal,goaldif,result"
        " / @1,2024,@A,@B,3-1,3,1,1,1,4,2,H / @2,2024,@C,@D,0-2,0,2,1,1,2,-2,A",
        TWO,
    ),
    "internationals": (
        "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral"
        " / @1,@A,@B,3,1,Friendly,Port Town,@A,FALSE / @2,@C,@D,0,2,Winter Cup,Leeds,@C,TRUE",
        TWO,
    ),
    "a fixture download": (
        "Match Number,Round Number,Date,Location,Home Team,Away Team,Group,Result"
        " / 1,1,14/01/2025 19:00,Town Hall,@A,@B,Group A,3 - 1 / 2,1,21/01/2025 19:00,Old Mill,@C,@D,Group B,0 - 2",
        TWO,
    ),
    "a weekday beside the date": (
        "Round,Day,Date,Home,Score,Away,Attendance,Venue,Notes / 1,Tue,@1,@A,3–1,@B,40,Town Hall,"
        " / 2,Tue,@2,@C,0–2,@D,35,Mill,Cold",
        TWO,
    ),
    "an x between the figures": (
        "id_match,season,date,home,score,away / 1,2025,@1,@A,3x1,@B / 2,2025,@2,@C,0x2,@D",
        TWO,
    ),
    "to between the figures": (
        "competition,date,home,score,away,where / Cup,@1,@A,3 to 1,@B,Mill / Cup,@2,@C,0 to 2,@D,Mill",
        TWO,
    ),
    "chess tags": (
        "Event,Site,Date,White,Black,Result,WhiteElo,BlackElo,Termination"
        " / Club night,Leeds,2025.01.14,@A,@B,1-0,1500,1600,Normal"
        " / Club night,Leeds,2025.01.21,@C,@D,0-1,1400,1450,Normal"
        " / Club night,Leeds,2025.01.21,@A,@D,½-½,1400,1450,Normal",
        f"{WINS} | Ann Lee v Di Ross 1-1",
    ),
    "a ladder with a winner": ("date,player1,player2,winner / @1,@A,@B,@A / @2,@C,@D,di ross", WINS),
    "a winner and an empty score": ("date,player1,player2,score,winner / @1,@A,@B,,@A / @2,@C,@D,,@D", WINS),
    "a winner by first name": ("date,player1,player2,winner / @1,@A,@B,Ann / @2,@C,@D,Di wins", WINS),
    "a winner by number": ("date,player1,player2,winner / @1,@A,@B,1 / @2,@C,@D,2", WINS),
    "a winner by heading": ("date,Team A,Team B,Winner / @1,@A,@B,Team A / @2,@C,@D,Team B", WINS),
    "a winner by letter": ("date,Team A,Team B,Winner / @1,@A,@B,A / @2,@C,@D,B", WINS),
    "a winner by colour": ("date,white,black,winner / @1,@A,@B,white / @2,@C,@D,black", WINS),
    "a result that names the winner": ("Date,Player 1,Player 2,Result / @1,@A,@B,@A won / @2,@C,@D,@D won", WINS),
    "a result from side A's view": ("Date,Player,Opponent,Result / @1,@A,@B,W / @2,@C,@D,L", WINS),
    "a result as 1 or 0": ("Date,Player 1,Player 2,Result / @1,@A,@B,1 / @2,@C,@D,0", WINS),
    "a home win, yes or no": ("Date,Home,Away,Home win / @1,@A,@B,TRUE / @2,@C,@D,FALSE", WINS),
    "a letter beside the score": ("Date,Player,Opponent,Result / @1,@A,@B,W 3-1 / @2,@C,@D,L 0-2", TWO),
    "ours and theirs": ("date,team,opponent,result,gf,ga / @1,@A,@B,W,3,1 / @2,@C,@D,L,0,2", TWO),
    "won and lost": ("Date,Player,Opponent,Games won,Games lost / @1,@A,@B,3,1 / @2,@C,@D,0,2", TWO),
    "scores and a winner": (
        "ID,Status,Date,Player1,Player2,Score1,Score2,Winner,Duration / 1,done,@1,@A,@B,3,1,@A,41"
        " / 2,done,@2,@C,@D,0,2,@D,35",
        TWO,
    ),
    "short headings": ("Date,P1,P2,P1Score,P2Score / @1,@A,@B,3,1 / @2,@C,@D,0,2", TWO),
    "winner and loser": ("date,winner,loser,winner_score,loser_score / @1,@A,@B,3,1 / @2,@D,@C,2,0", BY_WINNER),
    "tennis, by sets": (
        "Location,Date,Round,Winner,Loser,WRank,LRank,W1,L1,Wsets,Lsets,Comment"
        " / Leeds,@1,1st Round,@A,@B,4,19,6,3,3,1,Completed / Leeds,@2,Final,@D,@C,7,12,7,5,2,0,Completed",
        BY_WINNER,
    ),
    "tennis, by ids and names": (
        "tourney_date,winner_id,winner_name,loser_id,loser_name,score / 20250114,101,@A,102,@B,6-4 3-6 7-6(5)",
        "Ann Lee v Bo King 2-1 (16-16)",
    ),
    "the winner's score beside two sides": (
        "date,team1,team2,winner,winner_score,loser_score / @1,@A,@B,@A,3,1 / @2,@C,@D,@D,2,0",
        TWO,
    ),
    "each game in one cell": ('date,winner,loser,score / @1,@A,@B,"11-3, 9-11, 11-8"', "Ann Lee v Bo King 2-1 (31-22)"),
    "games below nil in one cell": (
        'date,home,away,score / @1,@A,@B,"52 to −14, -7-53, 54--1" / @2,@C,@D,"52-(14)" / @2,@A,@C,(-7) to 55',
        "Ann Lee v Bo King 2-1 (99-38) | Cy Diaz v Di Ross 1-0 (52--14) | Ann Lee v Cy Diaz 0-1 (-7-55)",
    ),
    "each game in a column": (
        "Date,Home,Away,Game 1,Game 2,Game 3,Result / @1,@A,@B,14-3,9-14,14-8,2-1 / @2,@C,@D,5-14,7-14,,0-2",
        "Ann Lee v Bo King 2-1 (37-25) | Cy Diaz v Di Ross 0-2 (12-28)",
    ),
    "games and points": ("Date,Home,Away,Games,Score / @1,@A,@B,2-1,37-25", "Ann Lee v Bo King 2-1 (37-25)"),
    "home and away twice": ("Date,Home,Away,Home,Away / @1,@A,@B,3,1 / @2,@C,@D,0,2", TWO),
    "a v in a column of its own": ("Date,Home,,,,Away / @1,@A,3,v,1,@B / @2,@C,0,v,2,@D", TWO),
    "headings over two rows": (",Home,,Away, / Date,Team,Score,Team,Score / @1,@A,3,@B,1 / @2,@C,0,@D,2", TWO),
    "both sides in one cell": ("Date,Match,Score / @1,@A v @B,3-1 / @2,@C vs @D,0-2", TWO),
    "the whole result in one cell": ("Date,Match / @1,@A 3-1 @B / @2,@C 0-2 @D", TWO),
    "another language": ("Datum;Heim;Gast;Ergebnis / 14.01.2025;@A;@B;3:1 / 21.01.2025;@C;@D;0:2", TWO),
    "no headings": ("@1,@A,@B,3,1 / @2,@C,@D,0,2", TWO),
    "headings in the wrong order": ("Score,Home,Away,Date / @1,@A,@B,3-1 / @2,@C,@D,0-2", TWO),
    "a week that is a date": ("Week,Home,Away,Score / @1,@A,@B,3-1 / @2,@C,@D,0-2", TWO),
    "home and away as the scores": ("Date,Team 1,Team 2,Home,Away / @1,@A,@B,3,1 / @2,@C,@D,0,2", TWO),
    "pairs by team and player": (
        "Date,Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Team 1 Score,Team 2 Score"
        " / @1,@A,@B,@C,@D,3,1",
        PAIRS,
    ),
    "pairs by letter": ("Date,A1,A2,B1,B2,Score / @1,@A,@B,@C,@D,3-1", PAIRS),
    "pairs by number and letter": ("Date,Player 1A,Player 1B,Player 2A,Player 2B,Score / @1,@A,@B,@C,@D,3-1", PAIRS),
    "pairs with a partner": ("Date,Player,Partner,Opponent 1,Opponent 2,Score / @1,@A,@B,@C,@D,3-1", PAIRS),
    "pairs against opponents": ("Date,Player 1,Player 2,Opponent 1,Opponent 2,Score / @1,@A,@B,@C,@D,3-1", PAIRS),
    "pairs under two rows": (
        ",Winners,,Losers,, / Date,Player 1,Player 2,Player 1,Player 2,Score / @1,@A,@B,@C,@D,3-1",
        PAIRS,
    ),
    "three sides": ("Date,Player 1,Player 2,Player 3,Winner / @1,@A,@B,@C,@C", "Ann Lee v Bo King v Cy Diaz 0-0-1"),
    "four with a score each": (
        "Date,Player 1,Score 1,Player 2,Score 2,Player 3,Score 3,Player 4,Score 4 / @1,@A,1,@B,0,@C,2,@D,0",
        "Ann Lee v Bo King v Cy Diaz v Di Ross 1-0-2-0",
    ),
    "points past the target": (
        "Date,Home,Away,Score / @1,@A,@B,123-87 / @2,@C,@D,104-121",
        "Ann Lee v Bo King 1-0 (123-87) | Cy Diaz v Di Ross 0-1 (104-121)",
    ),
    "points headed as games": (
        "date,side a,side b,games a,games b / @1,@A,@B,121,87",
        "Ann Lee v Bo King 1-0 (121-87)",
    ),
    "a race headed as games": ("date,side a,side b,games a,games b / @1,@A,@B,17,12", "Ann Lee v Bo King 17-12"),
    "a set number of games": (
        "Date,Home,Away,Score / @1,@A,@B,8-4 / @2,@C,@D,3-9",
        "Ann Lee v Bo King 8-4 | Cy Diaz v Di Ross 3-9",
    ),
    "points below nil": ("Date,Home,Away,Score / @1,@A,@B,11--3", "Ann Lee v Bo King 1-0 (11--3)"),
    "details of the winner": (
        "date,winner_entry,winner_name,winner_ioc,loser_entry,loser_name,loser_ioc,score"
        " / @1,,@A,USA,,@B,ITA,3-1 / @2,Q,@D,POL,WC,@C,USA,6-2 0-0 RET / @2,,@A,USA,,@C,USA,W/O",
        "Ann Lee v Bo King 3-1 | Di Ross v Cy Diaz called_off | Ann Lee v Cy Diaz walkover by b",
    ),
    "the visitors first": (
        'Date,Start (ET),Visitor/Neutral,PTS,Home/Neutral,PTS,, / "Tue, Jan 14, 2025",7:30p,@B,117,@A,126,Box Score,OT'
        ' / "Tue, Jan 21, 2025",10:00p,@D,109,@C,93,Box Score,',
        "Ann Lee v Bo King 1-0 (126-117) | Cy Diaz v Di Ross 0-1 (93-109)",
    ),
    "answers to a form": (
        "Timestamp,Your name,Opponent's name,Your score,Opponent's score,Who won?"
        " / 1/14/2025 20:31:05,@A,@B,3,1,Me / 1/21/2025 21:31:05,@C,@D,0,2,My opponent",
        TWO,
    ),
    "a column of draws": (
        "id,date,winner,loser,draw / 1,@1,@A,@B,False / 2,@2,@C,@D,True",
        "Ann Lee v Bo King 1-0 | Cy Diaz v Di Ross 1-1",
    ),
    "seats at the table": ("Date,North,East,South,West,NS,EW / @1,@A,@C,@B,@D,3,1", PAIRS),
    "a verb between the names": ("Date,Player,Result,Opponent / @1,@A,beat,@B / @2,@C,lost to,@D", WINS),
    "a date in three columns": ("Year,Month,Day,Home,Away,Score / 2025,1,14,@A,@B,3-1 / 2025,Jan,21,@C,@D,0-2", TWO),
    "teams known by number": (
        "Date,Home,Away,Score / @1,1,2,3-1 / @1,3,4,0-2 / @2,2,3,2-2",
        "1 v 2 3-1 | 3 v 4 0-2 | 2 v 3 2-2",
    ),
    "a score and a result as in chess": ("Date,Home,Away,Score,Result / @1,@A,@B,3-1,1-0 / @2,@C,@D,0-2,0-1", TWO),
    "games between bars": ("Date,P1,P2,Sets / @1,@A,@B,11-5 | 9-11 | 11-7", "Ann Lee v Bo King 2-1 (31-23)"),
    "red and blue": ("date,red1,red2,blue1,blue2,red_score,blue_score,winner / @1,@A,@B,@C,@D,3,1,red", PAIRS),
    "a bye with a score": ("Date,Home,Away,Score / @1,@A,BYE,3-0 / @1,(bye),@C,0-3", "Ann Lee bye | Cy Diaz bye"),
    "a remark that says walkover": (
        "Date,Home,Away,Score,Notes / @1,@A,@B,3-0,Bo forfeited / @2,@C,@D,0-2,Good game",
        "Ann Lee v Bo King walkover by b | Cy Diaz v Di Ross 0-2",
    ),
    "a column of forfeits": (
        "Date,Player 1,Player 2,scores_csv,forfeited / @1,@A,@B,0-1,true / @2,@C,@D,0-2,false",
        "Ann Lee v Bo King walkover by a | Cy Diaz v Di Ross 0-2",
    ),
    "postponed and since played": (
        "Date,Home,Away,FT / Tue Jan 14 2025(P),@A,@B,3-1 / (Tue) 21 Jan 2025 (3),@C,@D,0-2",
        TWO,
    ),
}


@pytest.mark.parametrize(("content", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_is_understood_without_a_question(content, expected):
    assert understood(sheet(content)) == expected
    assert all(match.when.at.day in (14, 21) for match in read_matches(sheet(content))[1])


QUESTIONS = {
    "a half-time score": ("Date,Team 1,FT,HT,Team 2 / @1,@A,3-1,1-0,@B / @2,@C,0-2,0-0,@D", {"column_3": "none"}, TWO),
    "a referee": (
        "Date,Home,Away,Score,Referee / @1,@A,@B,3-1,Ed Fox / @2,@C,@D,0-2,Flo Best",
        {"column_4": "none"},
        TWO,
    ),
    "an unknown word for the winner": (
        "Date,Home,Away,Champ / @1,@A,@B,@A / @2,@C,@D,@D",
        {"column_3": "winner"},
        WINS,
    ),
    "a winner under a misleading heading": (
        "Date,Home,Away,Score,Notes / @1,@A,@B,3-1,@A / @2,@C,@D,0-2,@D",
        {"column_4": "winner"},
        TWO,
    ),
    "pairs with a comma": (
        'Date,Winners,Losers / @1,"@A, @B","@C, @D"',
        {"commas": "pair"},
        "Ann Lee & Bo King v Cy Diaz & Di Ross 1-0",
    ),
    "a result that is something else": (
        "Date,Winner,Loser,Score,Result / @1,@A,@B,3-1,normal / @2,@D,@C,2-0,skunk / @2,@D,@C,w/o,whitewash",
        {"column_4": "none"},
        f"{BY_WINNER} | Di Ross v Cy Diaz walkover by b",
    ),
    "a race to 17": ("Date,Home,Away,Score / @1,@A,@B,17-12", {"figures": "games"}, "Ann Lee v Bo King 17-12"),
    "a game to 14": ("Date,Home,Away,Score / @1,@A,@B,9-14", {"figures": "points"}, "Ann Lee v Bo King 0-1 (9-14)"),
    "four players": ("Date,Player 1,Player 2,Player 3,Player 4,Score / @1,@A,@C,@B,@D,3-1", {"partners": "13"}, PAIRS),
    "a winner counted from 0": ("Date,P1,P2,Set Winner / @1,@A,@B,0 / @2,@C,@D,1", {"marks": "b"}, WINS),
    "only the opponents": ("Date,Opponent,Result,Score / @1,@B,W,3-1", {"side_a": "Ann Lee"}, "Ann Lee v Bo King 3-1"),
    "each game from both sides": (
        "Date,Player,Opponent,Result / @1,@A,@B,W / @1,@B,@A,L",
        {"twice": "once"},
        "Ann Lee v Bo King 1-0",
    ),
    "no year": ("Date,Home,Away,Score / 14 Dec,@A,@B,3-1 / 21-Jan,@C,@D,0-2", {"year": "2024"}, TWO),
    "a league table's points": (
        "Date,Home,Away,Score,Home pts,Away pts / @1,@A,@B,3-1,2,0 / @2,@C,@D,0-2,0,2",
        {"column_4": "none", "column_5": "none"},
        TWO,
    ),
}


@pytest.mark.parametrize(("content", "answers", "expected"), QUESTIONS.values(), ids=QUESTIONS)
def test_what_could_be_read_in_two_ways_is_asked(content, answers, expected):
    assert understood(sheet(content)).endswith(" ".join(f"Asks: {key.replace('_', '-')}" for key in answers))
    assert understood(sheet(content), **answers) == expected


def test_with_the_visitors_first_the_order_of_the_score_is_said_and_can_be_changed():
    content = sheet("Date,Visitor,Score,Home / @1,@B,1-3,@A")
    assert read_matches(content)[0].notes == ["The first figure of each score is taken to be that of column D (Home)."]
    assert understood(content, first_figure="b") == "Ann Lee v Bo King 3-1"


def test_dates_with_no_year_run_on_into_the_next():
    matches = read_matches(sheet(QUESTIONS["no year"][0]), year="2024")[1]
    assert [f"{match.when.at:%Y-%m-%d}" for match in matches] == ["2024-12-14", "2025-01-21"]


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        *((text, "1-1") for text in ("1/2-1/2", "½–½", "0.5-0.5", "0,5:0,5", "draw", "Tie")),
        *((text, "3-1") for text in ("3-1 aet", "3-1*", "3-1 (1-0)", "(3-1)", "Won 3-1", "3 v 1")),
        *((text, "walkover") for text in ("w/o", "W.O.", "Walkover", "forfeit", "DQ")),
        *((text, "walkover by b") for text in ("0--1", "+/-", "+:-", "HW", "home w/o", "3-0 w/o", "1-0 ff")),
        *((text, "walkover by a") for text in ("-1-0", "-/+", "Away walkover", "0-3 awarded")),
        *((text, "walkover by ab") for text in ("-/-", "double forfeit", "-1--1")),
        *((text, "postponed") for text in ("P-P", "PP", "Postponed", "postponed (snow)")),
        *((text, "called_off") for text in ("cancelled", "Abandoned", "void", "1-0 ret.")),
        *((text, "to_play") for text in ("", "-", "v", "TBC", "?", "*", "pending")),
    ],
)
def test_the_words_and_marks_in_a_score(score, expected):
    assert understood(f"home;away;score\nEd;Flo;2-0\nAnn;Bo;{score}").partition(" | ")[2] == f"Ann v Bo {expected}"


CONTRADICTIONS = {
    "winner": (
        "Date,Home,Away,Score,Winner / @1,@A,@B,3-1,@B",
        "Row 2, column E (Winner): this says that Bo King won, but column D (Score) says that Ann Lee won (3–1).",
    ),
    "letter": (
        "Date,Home,Away,FT,FTR / @1,@A,@B,2-2,H",
        "column E (FTR): this says that Ann Lee won, but column D (FT)",
    ),
    "two scores": (
        "Date,Home,Away,FT,hgoal,vgoal / @1,@A,@B,3-1,3,0",
        "but column E (hgoal) says that Ann Lee won (3–0)",
    ),
    "loser": ("Date,Home,Away,Winner,Loser / @1,@A,@B,@A,@A", "column E (Loser): this says that Bo King won"),
    "a stranger": ("Date,Home,Away,Winner / @1,@A,@B,@C", "“Cy Diaz” is not one of this row’s sides"),
    "a losing winner": ("Date,Winner,Loser,Score / @1,@A,@B,1-3", "column D (Score): this says that the loser won"),
    "the games": ("Date,Home,Away,Game 1,Game 2,Score / @1,@A,@B,14-3,14-9,2-1", "column D (Game 1): this says that"),
    "a score between the names": ("Date,Match,Score / @1,@A 3-1 @B,3-0", "column B (Match): this says that"),
    "the score twice": (
        "Date,Home,Away,Score,FT / @1,@A,@B,3-1,3-2",
        "column E (FT): this says that Ann Lee won (3–2)",
    ),
    "games among points": ("Date,Home,Away,Score / @1,@A,@B,121-87 / @1,@A,@C,2-1 / @2,@A,@D,121-9", "Asks: no-target"),
    "level points": ("Date,Home,Away,Score / @1,@A,@B,121-121", "Asks: no-target"),
    "half a game": ("Date,Home,Away,Score / @1,@A,@B,2½-1½", "has half a game"),
}


@pytest.mark.parametrize(("content", "fault"), CONTRADICTIONS.values(), ids=CONTRADICTIONS)
def test_columns_that_say_the_same_thing_are_checked_against_each_other(content, fault):
    assert fault in understood(sheet(content))


def test_any_shape_can_be_reached_by_hand():
    content = sheet("a,b,c,d,e,f,g / @1,@C,@D,@A,@B,@A,3-1")
    fields = ("date", "side_b", "partner_b", "side_a", "partner_a", "winner", "score_w")
    by_hand = {f"column_{at}": name for at, name in enumerate(fields)}
    assert understood(content, **by_hand) == PAIRS
    assert "cannot be “dat”" in understood(content, **by_hand | {"column_0": "dat"})
    assert "there is no column-7" in understood(content, **by_hand, column_7="time")


def test_a_date_or_a_round_alone_in_a_row_holds_for_the_rows_below():
    content = sheet(
        "Winter league / Week 1 / Home,Away,Score / Tuesday 14 January 2025 / @A,@B,3-1 / Final / @2 / @C,@D,0-2"
        " / * Bo was late"
    )
    report, matches = read_matches(content, "fixtures")
    assert [(match.line["round"], match.when.at.day) for match in matches] == [("Week 1", 14), ("Final", 21)]
    assert [line.partition(":")[0] for line in report.passed_over] == ["Row 1", "Row 9"]


def test_every_column_and_row_is_used_or_listed():
    content = sheet(
        "Results,2025 / Date,Home,Away,Score,Table,Notes / @1,@A,@B,3-1,4,Close / @2,TBD,@B,,, / Total,,,3,,"
    )
    report, matches = read_matches(content)
    assert (obstacles(report), len(matches), list(map(str, report.unused_columns))) == (
        "",
        1,
        ["E (Table)", "F (Notes)"],
    )
    assert report.passed_over == [
        "Row 1: “Results” is above the headings.",
        "Row 5: “Total” is a total.",
        "Row 4: “TBD” does not say who plays.",
    ]


ONCE = "Ann v Bo 3-1 | Ann v Cy 2-0 | Bo v Cy 1-2"
CROSS_TABLES = {
    "mirrored": (",Ann,Bo,Cy,Total / Ann,,3-1,2-0,5 / Bo,1-3,,1-2,2 / Cy,0-2,2-1,,2", {}, ONCE),
    "one half": ("Club night / ,Ann,Bo,Cy / Ann,X,3-1,2-0 / Bo,,X,1-2 / Cy,,,X", {"twice": "once"}, ONCE),
    "each side's own games": ("Player,Ann,Bo,Cy / Ann,-,3,2 / Bo,1,-,1 / Cy,0,2,-", {}, ONCE),
    "numbered, as in chess": (
        "No,Name,1,2,3,Pts / 1,Ann,*,1,½,1.5 / 2,Bo,0,*,0,0 / 3,Cy,½,1,*,1.5",
        {},
        "Ann v Bo 1-0 | Ann v Cy 1-1 | Bo v Cy 0-1",
    ),
    "abbreviated": (
        "Home \\ Away,CRO,PLO,SHI / Crown,—,3–1,P-P / Plough,2–2,—,0–4 / Ship,1–3,,—",
        {},
        "Crown v Plough 3-1 | Crown v Ship postponed | Plough v Crown 2-2 | Plough v Ship 0-4 | Ship v Crown 1-3"
        " | Ship v Plough to_play",
    ),
    "found by hand": (",x1,x2 / Ann,,3-1 / Bo,2-0,", {"shape": "cross-table"}, "Ann v Bo 3-1 | Bo v Ann 2-0"),
}


@pytest.mark.parametrize(("content", "answers", "expected"), CROSS_TABLES.values(), ids=CROSS_TABLES)
def test_cross_tables(content, answers, expected):
    assert understood(sheet(content), "fixtures", **answers) == expected
    assert not answers or understood(sheet(content), "fixtures") != expected


def test_a_fault_in_a_cross_table_names_its_cell():
    content = sheet(",Ann,Bo,Cy / Ann,,3-1,2-0 / Bo,2-1,,oops / Cy,1-2,2-1,")
    assert understood(content) == "Row 3, column D (Cy): “oops” is not a score such as 3-1."
