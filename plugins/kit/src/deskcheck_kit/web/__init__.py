"""What grading through any web API takes. Nothing here knows Notion: OneNote uses it too."""
