"""EPrints 3.4, by SWORD 2 with its own XML. It answers 201 to almost anything."""

from citation_styles.formats.markup import children
from harvester.core.config.delivery import EPrintsTarget
from harvester.core.config.model import Config
from harvester.delivery.deposit import Deposit
from harvester.delivery.targets.base import Attempt, Receipt, TargetError
from harvester.delivery.targets.eprints_record import eprints_xml
from harvester.delivery.targets.sword import STATE_UNKNOWN, SwordServer, document_in

_CONTENT_TYPE = "application/vnd.eprints.data+xml; charset=utf-8"


class EPrints(SwordServer):
    """An ordinary account cannot list its deposits, so a lost receipt cannot be looked up."""

    def __init__(self, settings: EPrintsTarget, config: Config) -> None:
        super().__init__(settings, config)
        self._settings = settings

    def read_service_document(self) -> None:
        self._get(f"{self._settings.url}/sword-app/servicedocument", "service")

    def preview(self, deposit: Deposit) -> str:
        return eprints_xml(deposit, self._settings.units, with_data=False)

    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        headers = {
            "Content-Type": _CONTENT_TYPE,
            "In-Progress": str(self._settings.in_progress).lower(),
        }
        body = eprints_xml(deposit, self._settings.units, with_data=True).encode()
        response = self._post(f"{self._settings.url}/id/contents", body, headers)
        states = children(document_in(response, "entry"), "state")
        _, _, item_id = response.headers.get("Location", "").rpartition("/id/eprint/")
        if not item_id.isdecimal():
            raise TargetError(f"{response.url}: the receipt names no item")
        url = f"{self._settings.url}/id/eprint/{item_id}"
        return Receipt(
            item_id,
            url,
            self._confirmed_files(url, deposit),
            warnings=[] if states else [STATE_UNKNOWN],
            is_public=any(state.get("href", "").endswith("/archive") for state in states),
        )

    def _confirmed_files(self, url: str, deposit: Deposit) -> list[str]:
        """EPrints has checked each file's size, and lists one document for each that it kept."""
        names = [file.name for file in deposit.files]
        try:
            kept = children(self._get(f"{url}/contents", "feed"), "entry") if names else []
        except TargetError:
            return []
        return names if len(kept) >= len(names) else []
