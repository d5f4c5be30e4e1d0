//! Assembles NASM, AT&T and Intel syntax.
