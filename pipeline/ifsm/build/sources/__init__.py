"""The sources of features. Each is declared in a file here, and listed in `SOURCES`."""
