"""The jobs that the command line and the public functions share: they read and write folders."""
