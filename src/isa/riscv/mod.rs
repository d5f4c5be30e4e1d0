//! RV32IMFD, as RARS, Venus, QtRvSim and GNU as take it.
