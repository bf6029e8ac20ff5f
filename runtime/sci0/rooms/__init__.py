"""What an author asks of a picture: pixel history, a hero walking in it, and the palette lab."""
