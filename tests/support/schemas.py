"""Validation against the official XML schemas, where a copy lies beside the checkout.

The schemas' terms keep them out of the repository. Without them only well-formedness and the
root element are checked, so a test must also assert the structure that it cares about.
"""

from functools import cache
from pathlib import Path

from lxml import etree

_CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
_FOLDERS = (_CORPUS / "schemas", _CORPUS / "oai" / "xsd")
_MODS = "http://www.loc.gov/mods/v3"
_OAI = "http://www.openarchives.org/OAI/2.0/"
_FILES = {
    _MODS: "mods-3-7.xsd",
    _OAI: "OAI-PMH.xsd",
    f"{_OAI}oai_dc/": "oai_dc.xsd",
    f"{_OAI}oai-identifier": "oai-identifier.xsd",
    "http://www.loc.gov/METS/": "mets.xsd",
    None: "opus-import.xsd",
}
# The namespace of the root element, then those of what it may wrap.
_NAMESPACES = {
    "mods": [_MODS],
    "oai_dc": [f"{_OAI}oai_dc/"],
    "oai-pmh": [_OAI, f"{_OAI}oai_dc/", f"{_OAI}oai-identifier", _MODS],
    "mets": ["http://www.loc.gov/METS/", _MODS],
    "opus": [None],
}


def assert_valid(document, schema_name):
    """Check bytes or an element as "mods", "oai_dc", "oai-pmh", "mets" or "opus"."""
    data = document if isinstance(document, bytes) else etree.tostring(document)
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))
    assert etree.QName(root).namespace == _NAMESPACES[schema_name][0]
    if all(folder.is_dir() for folder in _FOLDERS):
        schema = _schema(schema_name)
        assert schema.validate(root), schema.error_log


def _local_copy(name):
    return next(path for folder in _FOLDERS if (path := folder / name).exists())


class _LocalCopies(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(_local_copy(url.rpartition("/")[2])), context)


@cache
def _schema(name):
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_LocalCopies())
    imports = "".join(
        f'<import namespace="{namespace}" schemaLocation="{_FILES[namespace]}"/>'
        if namespace
        else f'<include schemaLocation="{_FILES[namespace]}"/>'
        for namespace in _NAMESPACES[name]
    )
    wrapper = f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>'
    return etree.XMLSchema(etree.fromstring(wrapper, parser))
