from pbm.cli.app import main

main()
