//! Memory hints and the companion around them.
