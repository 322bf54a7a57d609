"""The lesson in Trinidad All Fours. The order of play is the learner, Kit, Max (who is their partner) and Pip."""

from games.lessons.scripts import Lesson, SetHand, Step

_TRICKS = SetHand(
    title="Tricks and trumps",
    held=("AH 2H AS 4C 8D TD", "8H 4S 7C 5D 9C QS", "KH 3S AC AD 6D 2S", "7H 5H 9S KC 3D 6S"),
    stock="9H",
    opening="stand, 9S",
    steps=(
        Step(
            "AS",
            "Welcome! Max is your partner. One card each is a trick. Pip has led the 9♠, "
            "so “follow suit”: play a Spade too. Aces are high, so play the A♠.",
            "4S, 3S",
        ),
        Step(
            "4C",
            "You won that trick with the highest Spade, and the winner leads to the next. Lead the 4♣.",
            "7C, AC, KC, AD, 3D",
        ),
        Step(
            "TD",
            "Max has led the A♦, and Max is winning. Tens are the best cards to win, "
            "so follow suit and give your partner the 10♦.",
            "5D, 2S, 6S",
        ),
        Step(
            "2H",
            "Max turned up the 9♥, so Hearts are trumps, and beat every other suit. "
            "You have no Spades. Trump it with the little 2♥.",
            "QS",
        ),
        Step("AH", "You won that trick. Now lead the A♥. It is the top trump, so it wins the trick.", "8H, KH, 5H"),
        Step("8D", "Play your last card, the 8♦. Then the points are counted.", "9C, 6D, 7H"),
    ),
    rule="The highest trump dealt scores High, the lowest Low, and the best cards won Game. Partners share points.",
    result="You scored High with the A♥ and Low with the 2♥.",
)

_BEGGING = SetHand(
    title="Begging",
    held=("AD KS TS 9H 4H 5D", "2C 7D 8D 3S QH 6H", "AC 3C 2D AS 7S 2H", "KC QC 9D 4S 8S JH"),
    stock="8C",
    steps=(
        Step(
            "beg",
            "Pip turned up the 8♣, and you have no Clubs. You may stand, to accept them as trumps, "
            "or beg for another suit. Beg.",
            "give",
        ),
        Step(
            "AD",
            "Pip gave your side a point rather than change the suit, so Clubs are trumps. Lead the A♦.",
            "7D, 2D, 9D",
        ),
        Step("4H", "You won that trick. Now lead the 4♥, which you can spare.", "QH, 2H, JH, 3S, AS, 4S"),
        Step(
            "TS",
            "Max is winning with the A♠, and you play last. Give your partner the 10♠, which counts ten towards Game.",
            "AC, QC",
        ),
        Step("5D", "Max has led the A♣. You have no Clubs, so you may play any card. Throw the 5♦.", "2C, 7S, 8S"),
        Step("KS", "Pip is winning with the 8♠. Follow suit, and beat it with the K♠.", "6H"),
        Step("9H", "Play your last card, the 9♥.", "8D, 3C, KC"),
    ),
    rule="With poor trumps, beg. The dealer then gives you a point, or “runs the cards”: three more each, "
    "and a new card turned up.",
    result="Your side scored the gift, High and Game.",
)

_KICK = SetHand(
    title="The kick",
    held=("KD 4D 9S 3S 7H QC", "AD 8D AS 5H 6C 2C", "2D 6S 8S AH 9C 4H", "9D TS 4S 3H KH 5C"),
    stock="JD",
    opening="stand, AS, 6S, TS",
    steps=(
        Step(
            "4D",
            "You turned up, or “kicked”, the J♦. A kicked Jack scores 3 at once! "
            "You may trump even when you hold the suit led, so play the 4♦.",
        ),
        Step("7H", "You won that trick, and captured the 10♠. Now lead the 7♥.", "5H, AH, 3H, 9C, 5C"),
        Step(
            "QC",
            "Max has led the 9♣. If you hold the suit led, you must play it or a trump. Follow suit with the Q♣.",
            "2C",
        ),
        Step("3S", "You won that trick. Lead the 3♠.", "6C, 8S, 4S, 4H, KH"),
        Step("KD", "Pip is winning with the K♥, and you have no Hearts. Trump it with the K♦.", "8D"),
        Step("9S", "Play your last card, the 9♠.", "AD, 2D, 9D"),
    ),
    rule="The dealer’s side scores for the card that is kicked: 1 for an Ace, 2 for a Six and 3 for a Jack.",
    result="Your side scored the kick, Low and Game.",
)

_HANG_JACK = SetHand(
    title="Hang jack",
    held=("KS 5S 8H 3H 9D 6C", "8S 2H KD 5D AC 9C", "AS 2S AH 4D TC 7C", "JS 4S 6H 9H QD 3C"),
    stock="7S",
    opening="stand, AH, 6H",
    steps=(
        Step(
            "3H",
            "Spades are trumps. Capturing the other side’s Jack of trumps is the great prize, "
            "so save your K♠ for it. Follow suit with the 3♥.",
            "2H, 4D, QD",
        ),
        Step("9D", "No Jack yet, so be patient. Follow suit with the 9♦.", "KD, AC, 7C, 3C"),
        Step("6C", "Kit has led the A♣. Keep waiting, and follow suit with the 6♣.", "5D, 2S, JS"),
        Step("KS", "There it is! Pip is winning with the J♠, and you play last. Play the K♠, which wins the trick."),
        Step("5S", "You captured the J♠. That is a hang jack! Now lead the 5♠.", "8S, AS, 4S, TC, 9H"),
        Step("8H", "Play your last card, the 8♥.", "9C"),
    ),
    rule="The Jack of trumps scores 1 if its own side wins it. Captured by the other side, it is a hang jack, for 3.",
    result="Your side scored High, Low, the hang jack and Game.",
)

LESSON = Lesson(
    preset="trinidad",
    summary="The Caribbean game, with a partner, kicks and hang jacks.",
    first_dealer=2,
    hands=(_TRICKS, _BEGGING, _KICK, _HANG_JACK),
)
