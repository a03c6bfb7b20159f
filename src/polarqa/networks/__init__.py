"""The networks as PyTorch modules. Training, export and `--device cuda` use them; the CPU runs their graphs."""
