"""The run folder: its manifest, its tables and earlier formats."""
