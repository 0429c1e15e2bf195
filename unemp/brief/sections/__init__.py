"""The numbers of a brief: one module a section, each a frozen value and how it is gathered."""
