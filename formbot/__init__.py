"""Student teams and capstone matching, from a Google Form's response spreadsheet."""
