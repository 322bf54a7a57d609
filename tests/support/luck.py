"""Makes deals, draws and bots' choices repeatable, so that a test gets the same cards on every run.

ALLFOURS_TEST_LUCK=N deals differently, which shows up a test that depends on its cards. This does not seed a season's
fixture list, the bots in a duplicate, or a `Site`, which runs in its own processes.
"""

import os
import random

import engine.bots


def fix_luck(monkeypatch, name):
    """Draw this test's luck from its name. Tokens and salts stay secret, because they do not use these methods."""
    luck, create = random.Random(f"{name} {os.environ.get('ALLFOURS_TEST_LUCK', '')}"), engine.bots.create

    def create_with_seed(level, seed=None, *options, **named):
        return create(level, luck.getrandbits(64) if seed is None else seed, *options, **named)

    monkeypatch.setattr(engine.bots, "create", create_with_seed)
    for method in ("randrange", "sample", "shuffle"):
        monkeypatch.setattr(random.SystemRandom, method, getattr(luck, method))
