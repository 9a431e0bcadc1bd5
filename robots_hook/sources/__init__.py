"""Git, patches, files, URLs, generators and logs: all that is read or written."""
