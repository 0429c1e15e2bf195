from unemp.cli import main

main()
