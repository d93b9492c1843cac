"""paretomenus beside the fastest peer on the same work: `python -m benchmarks.peers`."""
