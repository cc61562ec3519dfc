"""Thin bridges to scikit-learn, ONNX, Optuna and Dask. Each needs an optional extra."""
