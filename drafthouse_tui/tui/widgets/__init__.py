"""One widget a file. Data comes down through methods, and messages go up."""
