"""Spreadsheet chart tasks for deskcheck: Excel, Numbers, Calc and Google Sheets."""
