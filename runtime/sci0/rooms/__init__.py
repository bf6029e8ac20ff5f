"""What a room author asks: checks, pixel history, walking, differences and regression tests."""
