"""Running the stages: the run folder, reuse, checkpoints and workers."""
