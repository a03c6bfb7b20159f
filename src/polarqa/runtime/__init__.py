"""Model files to runnable models. The only code that knows the inference engine."""
