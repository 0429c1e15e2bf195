"""The sentences of a brief, each made from its numbers by a rule."""
