"""What the harness needs to know of a graph, and the graphs that it derives from one."""
