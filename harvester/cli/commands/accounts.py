import sys
from typing import Annotated

import typer

from harvester.cli.options import (
    ConfigOption,
    DatabaseOption,
    FormatOption,
    OutputFormat,
    open_catalogue,
)
from harvester.cli.output import finish, print_json, print_text

command = typer.Typer(
    no_args_is_help=True,
    help="""Manage who may use the web application and its API.

    Once there is an account, everything but OAI-PMH asks for one.

    \b
    Example:
      harvester accounts add jutta
    """,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Decisions are kept under this name.")]


def _ask_password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    from citation_styles.text.decoding import decode_text

    return next(iter(decode_text(sys.stdin.buffer.read()).splitlines()), "")


@command.command()
def add(
    name: Name,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Add an account. The password is asked for, or read from standard input.

    \b
    Example:
      harvester accounts add jutta
    """
    from harvester.catalogue.review.accounts import add_account

    with open_catalogue(config_file, db) as catalogue:
        add_account(catalogue, name, _ask_password())
    finish(output_format, f"Added {name}.", {"added": name})


@command.command()
def password(
    name: Name,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Set a new password, and sign the account out everywhere.

    \b
    Example:
      harvester accounts password jutta
    """
    from harvester.catalogue.review.accounts import set_password

    with open_catalogue(config_file, db) as catalogue:
        set_password(catalogue, name, _ask_password())
    finish(output_format, f"Changed the password of {name}.", {"changed": name})


@command.command()
def token(
    name: Name,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Print a new token for the API. It cannot be shown again.

    \b
    Example:
      harvester accounts token jutta
    """
    from harvester.catalogue.review.accounts import issue_token

    with open_catalogue(config_file, db) as catalogue:
        secret = issue_token(catalogue, name)
    finish(output_format, secret, {"token": secret})


@command.command()
def revoke(
    name: Name,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Revoke all of an account's tokens.

    \b
    Example:
      harvester accounts revoke jutta
    """
    from harvester.catalogue.review.accounts import revoke_tokens

    with open_catalogue(config_file, db) as catalogue:
        count = revoke_tokens(catalogue, name)
    finish(output_format, f"Tokens revoked: {count}.", {"revoked": count})


@command.command()
def remove(
    name: Name,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Remove an account with its sessions and tokens. Its decisions stay.

    \b
    Example:
      harvester accounts remove jutta
    """
    from harvester.catalogue.review.accounts import has_accounts, remove_account

    with open_catalogue(config_file, db) as catalogue:
        remove_account(catalogue, name)
        was_last = not has_accounts(catalogue)
    consequence = (
        " That was the last account. A server that is running stays locked. From its next start"
        " it asks nobody on this machine to sign in, and refuses to serve other machines."
    )
    text = f"Removed {name}.{consequence if was_last else ''}"
    finish(output_format, text, {"removed": name, "was_last": was_last})


@command.command("list")
def list_(
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """List the accounts.

    \b
    Example:
      harvester accounts list
    """
    from harvester.catalogue.review.accounts import list_accounts

    with open_catalogue(config_file, db) as catalogue:
        accounts = list_accounts(catalogue)
    if not accounts and output_format is OutputFormat.TEXT:
        print_text("There are no accounts.")
    for name, created, tokens in accounts:
        if output_format is OutputFormat.JSONL:
            print_json({"name": name, "created": created.isoformat(), "tokens": tokens})
        else:
            print_text(f"{name:<24} since {created:%Y-%m-%d}, tokens: {tokens}")
