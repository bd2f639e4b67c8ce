"""The run folder: its manifest, its tables, their integrity and earlier formats."""
