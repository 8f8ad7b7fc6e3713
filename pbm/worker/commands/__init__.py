"""What each `pbm` command does, one file to a command."""
