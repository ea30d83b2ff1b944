"""Spreadsheets as plain data, and the Google and local adapters that read and write them."""
