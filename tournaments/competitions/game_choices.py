"""Lists the games for a form, in groups by where they are played."""

from collections.abc import Callable

import engine


def game_choices(
    label: Callable[[engine.Preset], str] = lambda preset: preset.title,
) -> list[tuple[str, list[tuple[str, str]]]]:
    return [
        (region, [(name, label(preset)) for name, preset in presets.items()])
        for region, presets in engine.presets_by_region().items()
    ]
