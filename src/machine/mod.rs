//! Micro-operations, the engine, memory, caches and cost.
