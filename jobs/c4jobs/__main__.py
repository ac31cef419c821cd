from c4jobs.main import main

main()
