"""What the methods that write whole sentences share."""
