"""What the clients of outside services share, and the clients that fetch citing sentences."""
