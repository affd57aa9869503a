"""What every command shares, a domain's own included: flags and printing."""
