//! Reading specs.

mod finding;
mod mistakes;
mod random;
mod saved;
mod schema;
