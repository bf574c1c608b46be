"""Statistics on arrays. Nothing here reads a run or words a result."""
