"""Who takes part in a competition: entries, seeds, teams, line-ups and withdrawals."""
