"""Pictures, drawn with matplotlib. Only a command that needs one imports this package."""
