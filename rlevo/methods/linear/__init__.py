"""Linear values: prediction from a model, and control from a fixed set of samples."""
