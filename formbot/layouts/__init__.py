"""From any tool's export to an ordinary table: one header, and a row for each response."""
