"""Building a model: the steps, the sources of features, the plan and its runner."""
