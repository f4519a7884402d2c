//! An rmcp server, some of whose tools have moved over.
