"""What rules are given, what they give back, and what reports are made from."""
