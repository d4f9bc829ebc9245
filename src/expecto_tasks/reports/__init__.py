"""Reports: from a folder of Inspect logs to tables, figures and a page."""
