"""From the bytes of Stickies and Sticky Notes to one model of a note. Nothing here knows a task."""
