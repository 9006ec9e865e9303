"""The web app of `lineagraph explore`. Its pages call the queries and workflows, as the commands do."""
