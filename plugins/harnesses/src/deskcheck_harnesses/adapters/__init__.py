"""What runs inside each harness's own process. Only these modules import a harness."""
