"""One module for each format. A renderer sets out a document, and chooses none of it."""
