"""One command to a file, each with `configure(parser)` and `run(arguments)`."""
