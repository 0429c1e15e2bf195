"""Where briefs are kept, how they are sent, and the record of what was sent."""
