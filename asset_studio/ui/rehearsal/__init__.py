"""The rehearsal: live ids, scenarios, problems and the log."""
