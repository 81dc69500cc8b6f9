"""Finding sentences that imply a description."""
