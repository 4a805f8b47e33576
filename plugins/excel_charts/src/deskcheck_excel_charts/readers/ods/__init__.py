"""OpenDocument spreadsheets (ODF 1.3), with LibreOffice's extensions."""
