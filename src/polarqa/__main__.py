from polarqa.cli.main import main

main()
