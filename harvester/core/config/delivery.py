"""The [delivery] table and its [[delivery.targets]]."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from harvester.core.config.section import ConfigPath, Section

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _safe_for_secrets(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give an address that starts with https://")
    if "@" in parts.netloc or parts.query:
        raise ValueError("give the address without a user name, password or query")
    if parts.scheme == "http" and parts.hostname not in _LOOPBACK:
        raise ValueError("http:// would send the secret unencrypted; use https://")
    return url.rstrip("/")


def _an_encoding(name: str) -> str:
    from citation_styles.text.decoding import known_encoding

    if name and not known_encoding(name):
        raise ValueError("no such encoding; examples are windows-1250, cp850 and macintosh")
    return name


ServerUrl = Annotated[str, AfterValidator(_safe_for_secrets)]
# The ledger knows a target by its name alone.
_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
_Filled = Annotated[str, Field(min_length=1)]
_Slug = Annotated[str, Field(pattern=r"^[\w-]+$")]
_DSpaceField = Annotated[str, Field(pattern=r"^(\w+\.\w+(\.\w+)?)?$")]


class BagItTarget(Section):
    type: Literal["bagit"] = "bagit"
    name: _Name = "bagit"
    folder: ConfigPath | None = None


class SafTarget(Section):
    type: Literal["dspace-saf"]
    name: _Name = "dspace-saf"
    folder: ConfigPath
    orcid_field: _DSpaceField = ""


class _ServerTarget(Section):
    name: _Name
    url: ServerUrl
    timeout: float = Field(default=120, gt=0)


class SwordTarget(_ServerTarget):
    user: str = Field(min_length=1)
    password_env: str = ""
    password_file: ConfigPath | None = None


class DSpaceTarget(SwordTarget):
    type: Literal["dspace"]
    name: _Name = "dspace"
    collection: str = ""
    units: dict[str, _Filled] = Field(default_factory=dict)
    in_progress: bool = False
    orcid_field: _DSpaceField = ""


class OpusTarget(SwordTarget):
    type: Literal["opus"]
    name: _Name = "opus"
    collections: list[int] = Field(default_factory=list)
    units: dict[str, int] = Field(default_factory=dict)
    licences: dict[str, int] = Field(default_factory=dict)
    types: dict[str, str] = Field(default_factory=dict)
    bibliography: bool = True
    series: dict[str, int] = Field(default_factory=dict)
    languages: list[str] = Field(default=["deu", "eng", "fra", "rus", "spa", "mul"])
    unknown_language: str = Field(default="", pattern=r"^([a-z]{3})?$")


class EPrintsTarget(SwordTarget):
    type: Literal["eprints"]
    name: _Name = "eprints"
    units: dict[str, _Filled] = Field(default_factory=dict)
    in_progress: bool = False


class InvenioTarget(_ServerTarget):
    type: Literal["invenio"]
    name: _Name = "invenio"
    token_env: str = ""
    token_file: ConfigPath | None = None
    community: _Slug
    units: dict[str, _Slug] = Field(default_factory=dict)
    doi_as: Literal["identifier", "pid"] | None = None
    custom_fields: list[Literal["journal", "imprint", "thesis"]] = Field(default_factory=list)


TargetConfig = BagItTarget | SafTarget | DSpaceTarget | OpusTarget | InvenioTarget | EPrintsTarget


class DeliveryConfig(Section):
    send: Literal["approved", "confident"] = "confident"
    min_confidence: float = Field(default=0.82, ge=0, le=1)
    max_per_night: int = Field(default=1000, ge=0)
    send_uncleared_files: bool = False
    staff_list: ConfigPath | None = None
    staff_list_encoding: Annotated[str, AfterValidator(_an_encoding)] = ""
    institution: list[str] = Field(default_factory=list)
    targets: list[Annotated[TargetConfig, Field(discriminator="type")]] = Field(
        default=[BagItTarget()], min_length=1
    )
    types: dict[str, dict[str, _Filled]] = Field(default_factory=dict)
    retired_targets: list[str] = Field(default_factory=list)

    @field_validator("institution", "retired_targets", mode="before")
    @classmethod
    def _one_name_or_several(cls, names: object) -> object:
        return [names] if isinstance(names, str) else names

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [target.name for target in self.targets]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two targets are called {repeated[0]}; give the newer one a name")
        return self
