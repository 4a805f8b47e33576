"""LibreOffice Writer tasks for deskcheck."""
