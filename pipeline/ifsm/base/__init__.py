"""What every other part builds on: arrays, storage, digests, errors and notices."""
