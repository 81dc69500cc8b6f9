"""What people taught Askwell: labels, their history, retraining and exchange."""
