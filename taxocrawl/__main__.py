from taxocrawl.cli import main

main()
