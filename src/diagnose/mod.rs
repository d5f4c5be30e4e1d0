//! Observers that explain a run.
//!
//! The first run of a test is fast and unobserved. Runs are deterministic, so an [`Inquiry`] can
//! have the test played again, with whichever observers the question needs.

mod addresses;
mod bad_access;
mod below_stack;
mod call_or_jump;
mod caller_frame;
mod calls;
mod datum;
mod devices;
mod endless_loop;
mod fault;
mod finding;
mod frame_pointers;
mod hazards;
mod inquiry;
mod inspector;
mod kind;
mod last_write;
mod lost_return;
mod misprint;
mod misses;
mod notebook;
mod placed;
mod profile;
mod promises;
mod red_zone;
mod scene;
mod shadow;
mod slips;
mod stack_overflow;
mod stale_register;
mod tape;
mod trail;
mod trespass;
mod uninitialised;
mod unset_bits;

pub(crate) use call_or_jump::MixUp;
pub(crate) use calls::Calls;
pub use calls::{Event, Frame};
pub(crate) use datum::{Datum, quote, show_list};
pub(crate) use endless_loop::ran_out;
pub use finding::{Excerpt, Finding};
pub(crate) use inquiry::{Extent, Inquiry, Runner, Stage, Target};
pub(crate) use inspector::Inspection;
pub use kind::Kind;
pub(crate) use misprint::Misprint;
pub(crate) use misses::{ArrayId, Arrays, Follower, MissKind, Spot};
pub use misses::{MissCount, Misses};
pub(crate) use placed::{Placed, Provenance, argument_name};
pub(crate) use profile::{LineCost, Profile};
pub(crate) use promises::keeps_promises;
pub(crate) use scene::{Moment, Scene, excerpt};
pub use scene::{counted, grouped};
