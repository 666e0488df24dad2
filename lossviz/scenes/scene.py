"""A scene: its table of controls, and the function that draws it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl

from lossviz.scenes.controls import Control, Settings
from lossviz.scenes.frame import Frame


@dataclass(frozen=True)
class Scene:
    """`controls` yields one control at a time, and may consult the settings of earlier ones."""

    name: str
    controls: Callable[[Settings], Iterator[Control]]
    draw: Callable[[Settings], Frame]
    slow: bool = False  # A frame can take over 10 ms, so the server draws it in a thread.

    def read(
        self,
        texts: Mapping[str, str],
        strict: bool = False,
        private: Mapping[str, str] | None = None,
    ) -> Settings:
        """A bad value falls back to its default, or, if `strict`, raises ValueError.

        Given `private`, private settings come from there alone.
        """
        settings: Settings = {}
        for control in self.controls(settings):
            given = private if control.private and private is not None else texts
            settings[control.key] = control.default
            if control.key in given:
                try:
                    settings[control.key] = control.read(given[control.key])
                except ValueError as error:
                    if strict:
                        raise ValueError(f"{control.key}: {error}") from None
        if strict and (unknown := texts.keys() - settings.keys()):
            raise ValueError(f"{min(unknown):.40}: no such setting")
        return settings

    def write(self, settings: Settings) -> dict[str, str]:
        return {each.key: each.write(settings[each.key]) for each in self.controls(settings)}

    def link(self, settings: Settings) -> dict[str, str]:
        """The query parameters that restore these settings."""
        return {
            each.key: each.write(settings[each.key])
            for each in self.controls(settings)
            if settings[each.key] != each.default and not each.private
        }

    def at(self, query: str = "") -> Frame:
        """The frame that a link such as `delta=5&spikes=8` opens."""
        return self.draw(self.read(dict(parse_qsl(query)), strict=True))
