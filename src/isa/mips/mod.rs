//! MIPS32, as SPIM, MARS and mipsy take it.
