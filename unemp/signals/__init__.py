"""What paths and data say: path statistics, published rules and the alert level."""
