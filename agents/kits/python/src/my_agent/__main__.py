from .kit import server


def main() -> None:
    server.main(f"{__package__}.agent")


if __name__ == "__main__":
    main()
