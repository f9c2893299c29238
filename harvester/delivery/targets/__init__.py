"""The places that deposits go to: one module per kind, behind `base.Target`."""

from collections.abc import Callable
from typing import Any

from harvester.config.model import Config
from harvester.delivery.targets.bag import BagFolder
from harvester.delivery.targets.base import Target

_BY_TYPE: dict[str, Callable[[Any, Config], Target]] = {
    "bagit": BagFolder,
}


def configured_targets(config: Config) -> list[Target]:
    return [_BY_TYPE[settings.type](settings, config) for settings in config.delivery.targets]


__all__ = ["Target", "configured_targets"]
