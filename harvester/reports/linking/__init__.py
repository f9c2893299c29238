"""What leaves the citation graph: papers with clickable citations, and the graph as a file."""
