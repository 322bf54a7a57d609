"""A phone stops getting notices when its account is recovered, suspended or deleted."""

from overview.deletion.accounts import delete_account
from overview.hosting.accounts import set_suspended
from tests.tournaments.accounts.scenes import new_host, use_code
from tests.tournaments.notices.test_push import deliver, service, subscribe, tell  # noqa: F401 - one is a fixture
from tournaments.accounts import recovery_codes


def test_only_the_untouched_account_gets_its_push(cast, service):  # noqa: F811
    recovered, suspended, deleted, untouched = users = cast.member, cast.scorer, cast.organiser, cast.owner
    owners = [*users, cast.player_of(suspended), cast.player_of(deleted)]
    devices = [subscribe(cast, service, owner) for owner in owners]
    for owner in owners:
        tell(cast, owner)
    use_code(recovery_codes.make_code(recovered))
    set_suspended(new_host(), suspended, True)
    delete_account(deleted, erase_name=False)
    deliver(cast)
    assert [owner for owner, device in zip(owners, devices, strict=True) if device.pushes] == [untouched]
