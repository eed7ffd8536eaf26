"""What any program needs: files, the data folder, TOML, spreadsheets and worker processes."""
