"""From a file to the decks that it records. Nothing here knows any statistics."""
