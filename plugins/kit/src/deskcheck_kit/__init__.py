"""What several of deskcheck's task families share."""
