"""Adjusting and publishing a draft of a draw."""

import pytest

from core.errors import Conflict, Forbidden
from tests.support.cast import describe_match, entry_named, matches_of, state_and_champion
from tournaments.competitions.draw import drafts
from tournaments.models import Match


class TestDrafts:
    def test_a_draft_is_private_adjustable_and_published_as_it_stands(self, cast):
        cup = cast.draft(cast.players("ABCD"))
        drafts.make_draft(cast.owner, cup)
        drafts.swap_entries(cast.owner, cup, entry_named(cup, "B").pk, entry_named(cup, "D").pk)
        assert [side.name for side in drafts.preview_draft(cast.owner, cup).matches[0].sides] == ["A", "B"]
        assert (Match.objects.count(), state_and_champion(cup)[0]) == (0, "draft")
        with pytest.raises(Forbidden):
            drafts.preview_draft(cast.member, cup)
        drafts.publish_draw(cast.owner, cup)
        assert [describe_match(match) for match in matches_of(cup, round=1)] == ["A v B", "D v C"]

    def test_a_draft_round_is_dropped_when_a_result_changes(self, cast):
        swiss = cast.started(cast.players("ABCD"), format="swiss")
        cast.favourites_win(swiss)
        drafts.make_draft(cast.owner, swiss)
        drafts.swap_entries(cast.owner, swiss, entry_named(swiss, "B").pk, entry_named(swiss, "D").pk)
        assert {side.name for side in drafts.preview_draft(cast.owner, swiss).matches[2].sides} == {"A", "D"}
        cast.enter(matches_of(swiss)[0], [0, 1])
        with pytest.raises(Conflict, match="no draft"):
            drafts.preview_draft(cast.owner, swiss)
