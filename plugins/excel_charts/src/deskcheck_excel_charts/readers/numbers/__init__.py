"""Numbers documents. numbers-parser reads their objects and cells, and knows nothing of charts."""
