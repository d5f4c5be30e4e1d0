//! The table mechanism that MIPS and RISC-V share.
