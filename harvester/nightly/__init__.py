"""The unattended run: learn the holdings, harvest, enrich, deliver, report."""
