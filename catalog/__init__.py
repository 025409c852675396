"""What Redis holds, and what keeps it true."""
