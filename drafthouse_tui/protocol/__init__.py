"""What an agent may say, how it is read, and how it is asked. Pure."""
