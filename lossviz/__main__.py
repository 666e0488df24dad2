from lossviz.cli import main

main()
