//! Keeping free movers apart, and out of those who stand their ground.
//!
//! Places are in regular tiles from a corner outside the board, so none is negative. Only the float
//! operations that IEEE 754 defines exactly are used, in an order that the caller fixes.

mod contacts;
mod neighbors;
mod standing;

pub(crate) use contacts::{Contact, Contacts, Disc, Other};
pub(crate) use neighbors::Circle;
pub(crate) use standing::{Standing, StandingBody};
