"""Git, asked through plumbing commands with `-z`, so that no user setting changes an answer."""
