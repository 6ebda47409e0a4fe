"""The entry point. It is ready for Ctrl-C before it imports the commands."""

from restyle.runtime.termination import quiet_on_ctrl_c


def main() -> None:
    with quiet_on_ctrl_c():
        from restyle.cli import app

        app.main()


if __name__ == "__main__":
    main()
