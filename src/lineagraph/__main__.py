from lineagraph.cli import main

main()
