"""A folder in DSpace's Simple Archive Format, for `dspace import`."""

from pathlib import Path

from lxml import etree

from citation_styles.formats.markup import Element, add_element
from harvester.core.config.delivery import SafTarget
from harvester.core.config.model import Config
from harvester.delivery.deposit import Deposit
from harvester.delivery.targets.dspace_fields import dspace_fields
from harvester.delivery.targets.folder import FolderTarget
from harvester.delivery.targets.packing import xml_document


class SafFolder(FolderTarget):
    # On the way through review, the importer ignores a file's permissions.
    can_hide_files = False

    def __init__(self, settings: SafTarget, config: Config) -> None:
        # The importer takes every folder for an item, hidden or not: unfinished ones lie above.
        super().__init__(settings.name, settings.folder, subfolder="items")
        self._orcid_field = settings.orcid_field

    def preview(self, deposit: Deposit) -> str:
        return "".join(self._metadata_files(deposit).values())

    def write(self, deposit: Deposit, folder: Path) -> None:
        contents = "".join(f"{file.name}\tbundle:ORIGINAL\n" for file in deposit.files)
        for name, text in (self._metadata_files(deposit) | {"contents": contents}).items():
            (folder / name).write_bytes(text.encode())
        for file in deposit.files:
            (folder / file.name).write_bytes(file.data)

    def _metadata_files(self, deposit: Deposit) -> dict[str, str]:
        roots: dict[str, Element] = {}
        for schema, element, qualifier, value in dspace_fields(deposit, self._orcid_field):
            name = "dublin_core.xml" if schema == "dc" else f"metadata_{schema}.xml"
            root = roots.setdefault(name, etree.Element("dublin_core", schema=schema))
            add_element(root, "dcvalue", value, element=element, qualifier=qualifier or "none")
        return {name: xml_document(root) for name, root in roots.items()}
