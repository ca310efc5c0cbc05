"""Where files live, and how long work is cached and spread over cores and machines."""
