"""What the Google Sheets API, version 4, says of a spreadsheet."""
