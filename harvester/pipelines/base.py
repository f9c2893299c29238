"""What all pipelines share."""

from typing import Any

from scrapy.exceptions import DropItem

from harvester.core.errors import HarvesterError
from harvester.extensions.run import RunComponent


class Pipeline(RunComponent):
    async def process_item(self, item: Any) -> Any:
        try:
            await self.process(item)
        except (HarvesterError, OSError) as error:
            # Not this item's fault, but that of a full disk or a lost database.
            raise DropItem(str(self.run.abort(error))) from None
        return item

    async def process(self, item: Any) -> None:
        raise NotImplementedError
