from lossviz.hosts.cli import main

main()
