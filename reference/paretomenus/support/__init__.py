"""What any program needs: errors, time budgets, progress, workers and output files."""
