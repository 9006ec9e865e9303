"""Names that must stay text wherever they go."""

AWKWARD = ["<script>alert(1)</script>", "=1+1", "O'Brien\"; MATCH (n) DELETE n"]
