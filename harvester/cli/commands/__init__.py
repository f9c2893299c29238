"""One module per command, each with a function or a Typer group named `command`."""
