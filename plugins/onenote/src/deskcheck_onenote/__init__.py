"""OneNote tasks for deskcheck, graded through Microsoft Graph."""
