"""Loaded by Python itself into a process that starts afresh."""

import sys

from planted_faults import plant

plant(sys.orig_argv)
