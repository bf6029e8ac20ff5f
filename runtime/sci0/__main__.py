from sci0.cli import main

main()
