"""Tabs in, tabs out. `planning` decides without touching the world; `running` reads and writes."""
