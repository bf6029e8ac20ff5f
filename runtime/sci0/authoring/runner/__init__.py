"""This package is `sci0 test`. It finds scenes, plays each as a test, and reports the results."""
