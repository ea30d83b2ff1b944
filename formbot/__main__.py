from formbot.cli import main

main()
