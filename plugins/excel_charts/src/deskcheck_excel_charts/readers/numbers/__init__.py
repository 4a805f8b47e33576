"""Numbers documents, decoded with the protobuf classes of numbers-parser."""
