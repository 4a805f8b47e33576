"""Screenshot measuring and OCR for deskcheck's families."""
