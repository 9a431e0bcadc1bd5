"""Running the rules on a comparison, and fixing what they find. No I/O."""
