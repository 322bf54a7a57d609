from tournaments.models import RatingChunk
from tournaments.ratings.history import load_changes


def rating_changes(**filters):
    """Return the current ledgers' changes, player by player, from the chunks that match `filters`."""
    loaded = load_changes(RatingChunk.objects.filter(**filters))
    return [change for key in sorted(loaded) for change in loaded[key]]
