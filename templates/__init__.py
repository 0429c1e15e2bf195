"""Jinja2 templates and style sheets; installed as `unemp.templates`."""
