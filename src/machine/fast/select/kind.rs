//! Turns what is known of an operation at run time into an action with constant parameters.

use std::any::TypeId;

use crate::machine::fast::run::{handler, slow};
use crate::machine::fast::thread::{Action, Handler};

/// An action, as a value.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub handler: Handler,
    pub action: TypeId,
}

impl Kind {
    pub(super) fn of<A: Action>() -> Self {
        Self {
            handler: handler::<A>,
            action: TypeId::of::<A>(),
        }
    }

    /// For an action that has no quick path.
    pub(super) fn slow<A: Action>() -> Self {
        Self {
            handler: slow::<A>,
            ..Self::of::<A>()
        }
    }
}

/// Gives a [`Kind`]. Every match is exhaustive, so a new operation, condition or width does not
/// compile until it is named here.
macro_rules! specialise {
    ($action:ident [$($fixed:tt)*]) => { Kind::of::<$action<$($fixed),*>>() };
    ($action:ident $fixed:tt $value:expr => bool $(, $($rest:tt)*)?) => {
        match $value {
            false => specialise!(@with $action $fixed false ($($($rest)*)?)),
            true => specialise!(@with $action $fixed true ($($($rest)*)?)),
        }
    };
    ($action:ident $fixed:tt $value:expr => $kind:ident $(, $($rest:tt)*)?) => {
        specialise!(@variants $kind ($action $fixed $value, $kind ($($($rest)*)?)))
    };
    (@variants Alu $job:tt) => {
        specialise!(@match $job Add Sub And Or Xor Shl Shr Sar Rol Ror Mul MulHigh MulHighU Div DivU
            Rem RemU)
    };
    (@variants Cond $job:tt) => {
        specialise!(@match $job Eq Ne Lt Ge Le Gt LtU GeU LeU GtU NoBits SomeBits AddOverflows
            AddFits SubOverflows SubFits)
    };
    (@variants Width $job:tt) => { specialise!(@match $job W8 W16 W32 W64) };
    (@variants RealOp $job:tt) => { specialise!(@match $job Add Sub Mul Div Order Widen Narrow) };
    (@variants Precision $job:tt) => { specialise!(@match $job Single Boxed Double) };
    (@variants Form $job:tt) => { specialise!(@match $job Based Indexed Doubled) };
    (@match ($action:ident $fixed:tt $value:expr, $kind:ident $rest:tt) $($variant:ident)+) => {
        match $value {
            $($kind::$variant => specialise!(@with $action $fixed { $kind::$variant as usize } $rest),)+
        }
    };
    (@with $action:ident [$($fixed:tt)*] $next:tt ($($rest:tt)*)) => {
        specialise!($action [$($fixed)* $next] $($rest)*)
    };
}

pub(super) use specialise;
