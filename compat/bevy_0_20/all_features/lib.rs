//! It has only dependencies. The manifest says why.
