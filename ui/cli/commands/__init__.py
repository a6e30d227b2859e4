"""The commands, with a module for each subject. `COMMANDS` in `ui.cli.main` lists them."""
