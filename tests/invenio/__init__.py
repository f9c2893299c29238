"""Tests against a real InvenioRDM, which `make test-invenio` installs and starts."""
