"""Fetching and running the pretrained models. Nothing else imports their runtime."""
