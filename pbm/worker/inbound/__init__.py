"""From a stored mail to orders whose sender is known: carried out, held or refused."""
