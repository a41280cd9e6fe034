"""Android 10's virtual machine, ART, built for this computer from Debian's packages."""
