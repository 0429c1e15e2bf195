"""Nowcasts and alerts for the US labour market."""
