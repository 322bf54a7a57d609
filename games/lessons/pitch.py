"""The lesson in Pitch, against Kit."""

from games.lessons.scripts import Lesson, SetHand, Step

_TRICKS = SetHand(
    title="Tricks and trumps",
    held=("AH KH 2H AS 4C 8D", "7H 5S QC KD TS 6C"),
    steps=(
        Step(
            "bid 2",
            "Welcome! The higher bidder chooses trumps, the suit that beats all others. "
            "You hold three Hearts, and good ones, so bid 2.",
            "pass",
        ),
        Step("AH", "Kit passed, so you “pitch”: the suit that you lead first is trumps. Lead the A♥.", "7H"),
        Step(
            "AS",
            "One card each is a trick. You won that trick with the higher Heart, and the winner leads again. "
            "Lead the A♠.",
            "5S",
        ),
        Step("4C", "Now lead the 4♣, and see what Kit does.", "QC, KD"),
        Step(
            "8D",
            "Kit won that trick. Now Kit has led the K♦. "
            "If you hold the suit led, you must play it. That is to “follow suit”, so play the 8♦.",
            "TS",
        ),
        Step(
            "2H",
            "Kit has led the 10♠. You have no Spades, so you may play any card. "
            "Trump it with the 2♥: even the smallest trump wins the trick.",
        ),
        Step("KH", "Play your last card, the K♥. Then the points are counted.", "6C"),
    ),
    rule="The highest trump dealt scores a point for High, and the lowest a point for Low. Jack and Game come later.",
    result="You scored High with the A♥ and Low with the 2♥, and made your bid.",
)

_JACK = SetHand(
    title="Bidding on the Jack",
    held=("AS KS JS 2S AD 5H", "QS 6S TD 9H KC 4C"),
    opening="bid 1",
    steps=(
        Step(
            "bid 3",
            "A bid promises points. With Spades as trumps, your A♠ is High, your 2♠ is Low, "
            "and your J♠ scores Jack if you win it. Bid 3.",
        ),
        Step("AS", "A higher trump could capture your J♠, so draw Kit’s trumps first. Lead the A♠.", "6S"),
        Step("KS", "The Queen of trumps may still be out. Lead the K♠.", "QS"),
        Step("AD", "You captured the Q♠, so nothing can beat your J♠ now. Lead the A♦.", "TD"),
        Step("5H", "Lead the 5♥. Losing a trick of small cards costs nothing.", "9H, KC"),
        Step("JS", "Kit has led the K♣, and you have no Clubs. Trump it with the J♠, which wins the trick."),
        Step("2S", "Play your last card, the 2♠.", "4C"),
    ),
    rule="The Jack of trumps scores a point for whoever wins it in a trick. Bid only what you expect to win.",
    result="You scored High, Low, Jack and Game, and made your bid.",
)

_GAME = SetHand(
    title="Tens for Game",
    held=("6C TH 3H AD KS 4S", "AC 3C 9H 7D TD 8S"),
    steps=(
        Step("pass", "You have no long suit this time, so pass. You can score without bidding.", "bid 1, AC"),
        Step("6C", "Kit has led the A♣, so Clubs are trumps. Follow suit with the 6♣.", "9H"),
        Step(
            "TH",
            "The fourth point, Game, goes to the best cards won, and Tens count most. "
            "Kit has led the 9♥, so your 10♥ wins the trick.",
        ),
        Step("KS", "That is ten towards Game. A King counts three, so lead the K♠.", "8S"),
        Step("AD", "An Ace counts four. Lead the A♦.", "7D"),
        Step("4S", "Small cards count nothing, so you can spare the rest. Lead the 4♠.", "3C, TD"),
        Step("3H", "Play your last card, the 3♥."),
    ),
    rule="Game is a point for winning the most “pips”: Ten 10, Ace 4, King 3, Queen 2, Jack 1.",
    result="You scored Game, by 17 to 14.",
)

_SET_BACK = SetHand(
    title="Setting the bidder",
    held=("QD 2D AC 9H 4S TS", "AD JD KC 5S 8H 6C"),
    opening="bid 3",
    steps=(
        Step(
            "pass", "Kit bid 3, which is bold. A bidder who falls short loses points. Pass, and try to stop Kit.", "AD"
        ),
        Step(
            "2D",
            "Kit has led the A♦, so Diamonds are trumps. Keep your Q♦, and follow suit with the 2♦. "
            "It scores Low for you even when it loses.",
            "KC",
        ),
        Step("AC", "Kit has led the K♣. Follow suit with the A♣, which wins the trick."),
        Step("QD", "To bid so high, Kit probably has the Jack of trumps. Go hunting: lead the Q♦.", "JD"),
        Step("TS", "You captured the J♦! Kit cannot make the bid now. Lead the 10♠.", "5S"),
        Step("9H", "You won that trick, with ten towards Game. Lead the 9♥.", "8H"),
        Step("4S", "Play your last card, the 4♠.", "6C"),
    ),
    rule="A bidder who wins fewer points than the bid is “set back”: the bid is taken off their score, even below nil.",
    result="You scored Low, Jack and Game, and Kit was set back 3.",
)

LESSON = Lesson(
    preset="pitch",
    summary="The American game, in which you bid to choose trumps.",
    first_dealer=1,
    hands=(_TRICKS, _JACK, _GAME, _SET_BACK),
)
