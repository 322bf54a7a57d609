"""The lesson in All Fours, against Kit."""

from games.lessons.scripts import Lesson, SetHand, Step

_TRICKS = SetHand(
    title="Tricks and trumps",
    held=("AH KH 2H AS 4C 8D", "5S QC KD TS 7H 6C"),
    stock="9H",
    steps=(
        Step(
            "stand",
            "Welcome! Kit turned up the 9♥, which offers Hearts as trumps, the suit that beats all others. "
            "You hold three Hearts, so say Stand.",
            "leave",
        ),
        Step(
            "AS",
            "You each play one card, and that is a trick. The higher card of the suit wins it, and Aces are high. "
            "Lead the A♠.",
            "5S",
        ),
        Step(
            "4C", "You won that trick, and the winner leads to the next. Lead the 4♣, and see what Kit does.", "QC, KD"
        ),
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
        Step("AH", "Well done. Now lead the A♥. It is the top trump, so it wins the trick.", "7H"),
        Step("KH", "Play your last card, the K♥. Then the points are counted.", "6C"),
    ),
    rule="The highest trump dealt scores a point for High, and the lowest a point for Low. Jack and Game come later.",
    result="You scored High with the A♥ and Low with the 2♥.",
)

_JACK = SetHand(
    title="The Jack",
    held=("6S 9S AH 7C 3C 5H", "KS QD 4H 8H 9C 6D"),
    stock="JS",
    opening="stand",
    steps=(
        Step(
            "take",
            "Spades are trumps, and you turned up the J♠. The Jack of trumps is worth a point. "
            "The dealer may have the turned card, so take it.",
        ),
        Step("discard 3C", "You have one card too many. Pick the 3♣, which is worth nothing, and press Discard.", "KS"),
        Step(
            "6S", "Kit has led the K♠, which would capture your J♠. Keep the Jack safe: follow suit with the 6♠.", "QD"
        ),
        Step(
            "JS",
            "Here is your chance. You have no Diamonds, and you play last. Trump it with the J♠, which wins the trick.",
        ),
        Step("AH", "Your Jack is safely home. Now lead the A♥.", "4H"),
        Step("5H", "Lead the 5♥. Losing a trick of small cards costs nothing.", "8H, 9C"),
        Step("7C", "Kit has led the 9♣. Follow suit with the 7♣.", "6D"),
        Step("9S", "Trump it with your last card, the 9♠."),
    ),
    rule="The Jack of trumps scores a point for whoever wins it in a trick. Guard yours, and hunt for theirs.",
    result="You scored Jack with the J♠.",
)

_BEGGING = SetHand(
    title="Begging",
    held=("AD QD 5D 9H 4S 7S", "4C 7D KH 3H TS 5S"),
    stock="8C 3D 2C 6H JD 2S 6S 9D",
    steps=(
        Step(
            "beg",
            "Kit turned up the 8♣, and you have no Clubs. So beg. "
            "Kit must then give you a point, or deal more cards and turn up another suit.",
            "run",
        ),
        Step(
            "discard 2S, discard 4S, discard 6H",
            "Kit dealt more. Now Diamonds are trumps, and you hold four Diamonds! "
            "Keep six cards: pick the 4♠, 2♠ and 6♥, and press Discard.",
            "discard 2C, discard 4C, discard 3H",
        ),
        Step("AD", "Kit may have the Jack of trumps. Go hunting: lead the A♦, to draw out Kit’s trumps.", "7D"),
        Step("QD", "No Jack yet. Try again, and lead the Q♦.", "JD"),
        Step("9H", "You won that trick, and captured the J♦! Now lead the 9♥.", "KH, TS"),
        Step("7S", "Kit has led the 10♠. You must follow suit, so play the 7♠.", "6S"),
        Step("3D", "You have no Spades now. Trump it with the 3♦."),
        Step("5D", "Play your last card, the 5♦.", "5S"),
    ),
    rule="With poor trumps, beg. The dealer then gives you a point, or “runs the cards” to find another suit.",
    result="Begging paid: you scored High, Low and Jack.",
)

_GAME = SetHand(
    title="Tens for Game",
    held=("AC 5C TH 3H AD 6S", "AH 9H TD 7D 8S KS"),
    stock="4C",
    opening="beg",
    steps=(
        Step(
            "give",
            "You turned up the 4♣, and this time Kit begs. You hold two Clubs, with the A♣. "
            "They are worth keeping as trumps, so give a point.",
            "AH",
        ),
        Step(
            "3H",
            "The fourth point, Game, goes to the best cards won, and Tens count most. "
            "Kit has led the A♥, so keep your 10♥ and play the 3♥.",
            "9H",
        ),
        Step("TH", "Kit has led the 9♥. Now your 10♥ wins the trick, and that is ten towards Game."),
        Step("6S", "Small cards count nothing towards Game, so you can spare one. Lead the 6♠.", "8S, TD"),
        Step("AD", "Kit has led the 10♦! Follow suit with the A♦, which wins the trick and the Ten."),
        Step("AC", "Lead the A♣. It is the top trump, and an Ace counts four towards Game.", "7D"),
        Step("5C", "Play your last card, the 5♣.", "KS"),
    ),
    rule="Game is a point for winning the most “pips”: Ten 10, Ace 4, King 3, Queen 2, Jack 1.",
    result="You scored Game, by 31 to 4.",
)

LESSON = Lesson(
    preset="all-fours",
    summary="The game that the others come from, for two. Start here if you are not sure.",
    first_dealer=1,
    hands=(_TRICKS, _JACK, _BEGGING, _GAME),
)
