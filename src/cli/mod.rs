//! Arguments, the terminal and files.
