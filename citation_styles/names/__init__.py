"""Names of people and organisations, as references and title pages print them."""

from citation_styles.names.lists import is_cut_short, parse_names, repeats_previous
from citation_styles.names.person import PARTICLES, parse_name

__all__ = ["PARTICLES", "is_cut_short", "parse_name", "parse_names", "repeats_previous"]
