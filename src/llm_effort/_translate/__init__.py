"""One translation: the outline of a body, a draft, the rules, and the edits that result."""
