from codeweft.cli import main

main()
