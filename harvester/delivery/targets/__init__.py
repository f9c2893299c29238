"""The places that deposits go to: one module per kind, behind `base.Target`."""

from collections.abc import Callable
from typing import Any

from harvester.core.config.model import Config
from harvester.delivery.targets.bag import BagFolder
from harvester.delivery.targets.base import Target
from harvester.delivery.targets.dspace import DSpace
from harvester.delivery.targets.eprints import EPrints
from harvester.delivery.targets.invenio import Invenio
from harvester.delivery.targets.opus import Opus
from harvester.delivery.targets.saf import SafFolder

_BY_TYPE: dict[str, Callable[[Any, Config], Target]] = {
    "bagit": BagFolder,
    "dspace": DSpace,
    "dspace-saf": SafFolder,
    "eprints": EPrints,
    "invenio": Invenio,
    "opus": Opus,
}


def configured_targets(config: Config) -> list[Target]:
    return [_BY_TYPE[settings.type](settings, config) for settings in config.delivery.targets]


__all__ = ["Target", "configured_targets"]
