//! The system calls that the MIPS and RISC-V simulators share.
