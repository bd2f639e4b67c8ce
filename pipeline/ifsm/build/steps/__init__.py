"""The stages: functions from tables and settings to tables."""
