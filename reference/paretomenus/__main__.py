"""`python -m paretomenus` is the `paretomenus` command."""

from paretomenus.cli.main import main

if __name__ == "__main__":
    main(prog_name="paretomenus")
