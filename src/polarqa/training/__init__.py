"""PyTorch modules, trainers and export. Needs the `train` extra."""
