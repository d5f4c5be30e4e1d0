//! Renders a result, one file a format.
