"""Tools that come from Debian's packages."""
