import sys
from typing import Annotated

import typer

from harvester.cli.options import Common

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
def add(common: Common, name: Name) -> None:
    """Add an account. The password is asked for, or read from standard input.

    \b
    Example:
      harvester accounts add jutta
    """
    from harvester.catalogue.review.accounts import add_account

    with common.open_catalogue() as catalogue:
        add_account(catalogue, name, _ask_password())
    common.finish(f"Added {name}.", {"added": name})


@command.command()
def password(common: Common, name: Name) -> None:
    """Set a new password, and sign the account out everywhere.

    \b
    Example:
      harvester accounts password jutta
    """
    from harvester.catalogue.review.accounts import set_password

    with common.open_catalogue() as catalogue:
        set_password(catalogue, name, _ask_password())
    common.finish(f"Changed the password of {name}.", {"changed": name})


@command.command()
def token(common: Common, name: Name) -> None:
    """Print a new token for the API. It cannot be shown again.

    \b
    Example:
      harvester accounts token jutta
    """
    from harvester.catalogue.review.accounts import issue_token

    with common.open_catalogue() as catalogue:
        secret = issue_token(catalogue, name)
    common.finish(secret, {"token": secret})


@command.command()
def revoke(common: Common, name: Name) -> None:
    """Revoke all of an account's tokens.

    \b
    Example:
      harvester accounts revoke jutta
    """
    from harvester.catalogue.review.accounts import revoke_tokens

    with common.open_catalogue() as catalogue:
        count = revoke_tokens(catalogue, name)
    common.finish(f"Tokens revoked: {count}.", {"revoked": count})


@command.command()
def remove(common: Common, name: Name) -> None:
    """Remove an account with its sessions and tokens. Its decisions stay.

    \b
    Example:
      harvester accounts remove jutta
    """
    from harvester.catalogue.review.accounts import has_accounts, remove_account

    with common.open_catalogue() as catalogue:
        remove_account(catalogue, name)
        was_last = not has_accounts(catalogue)
    consequence = (
        " That was the last account. A server that is running stays locked. From its next start"
        " it asks nobody on this machine to sign in, and refuses to serve other machines."
    )
    text = f"Removed {name}.{consequence if was_last else ''}"
    common.finish(text, {"removed": name, "was_last": was_last})


@command.command("list")
def list_(common: Common) -> None:
    """List the accounts.

    \b
    Example:
      harvester accounts list
    """
    from harvester.catalogue.review.accounts import list_accounts

    with common.open_catalogue() as catalogue:
        accounts = list_accounts(catalogue)
    if not accounts:
        common.remark("There are no accounts.")
    for name, created, tokens in accounts:
        text = f"{name:<24} since {created:%Y-%m-%d}, tokens: {tokens}"
        common.print(text, {"name": name, "created": created.isoformat(), "tokens": tokens})
