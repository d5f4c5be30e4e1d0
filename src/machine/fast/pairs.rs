//! Fuses neighbouring cells of the commonest kinds, which halves the cost of dispatch.

use std::any::TypeId;

use super::actions::{
    Arithmetic, Branch, Compare, Constant, Copy, Extend, FaultIf, Goto, Jump, Lea, Load, Store,
    WatchStack,
};
use super::thread::{Cell, Handler, pair};
use crate::machine::{Alu, Cond, Width};

const W8: usize = Width::W8 as usize;
const W32: usize = Width::W32 as usize;
const W64: usize = Width::W64 as usize;

/// Every ordered pair of these gets a handler, so each one added costs more than the last.
macro_rules! common {
    ($($action:ty),* $(,)?) => {
        const COMMON: &[TypeId] = &[$(TypeId::of::<$action>()),*];
        static HANDLERS: [[Handler; COMMON.len()]; COMMON.len()] = common!(@rows [$($action),*] $($action),*);
    };
    (@rows $all:tt $($first:ty),*) => { [$(common!(@row $first, $all)),*] };
    (@row $first:ty, [$($second:ty),*]) => { [$(pair::<$first, $second>),*] };
}

common! {
    Constant,
    Copy,
    Extend<W32>,
    Arithmetic<{ Alu::Add as usize }, W32, false>,
    Arithmetic<{ Alu::Add as usize }, W32, true>,
    Arithmetic<{ Alu::Add as usize }, W64, false>,
    Arithmetic<{ Alu::Add as usize }, W64, true>,
    Arithmetic<{ Alu::Sub as usize }, W32, false>,
    Arithmetic<{ Alu::Mul as usize }, W32, false>,
    Arithmetic<{ Alu::Xor as usize }, W32, false>,
    Arithmetic<{ Alu::And as usize }, W32, true>,
    Arithmetic<{ Alu::Shl as usize }, W32, true>,
    Arithmetic<{ Alu::Shr as usize }, W32, true>,
    Lea<2>,
    Compare<{ Cond::Lt as usize }, W32, false>,
    Load<W8, 0, false>,
    Load<W32, 0, false>,
    Load<W32, 1, false>,
    Load<W32, 3, false>,
    Load<W64, 1, false>,
    Store<W32, 0, false>,
    Store<W32, 1, false>,
    Store<W32, 3, false>,
    Store<W64, 1, false>,
    Branch<{ Cond::Eq as usize }, W32, false>,
    Branch<{ Cond::Eq as usize }, W32, true>,
    Branch<{ Cond::Eq as usize }, W64, false>,
    Branch<{ Cond::Ne as usize }, W32, true>,
    Branch<{ Cond::Lt as usize }, W32, false>,
    Branch<{ Cond::Ge as usize }, W32, false>,
    Branch<{ Cond::Le as usize }, W32, false>,
    Branch<{ Cond::Gt as usize }, W32, false>,
    FaultIf<{ Cond::AddOverflows as usize }, W32, true>,
    WatchStack<false>,
    Goto,
    Jump,
}

/// The second cell of a pair keeps its own handler, for when the first takes its slow path.
pub fn fuse(cells: &mut [Cell], actions: &[TypeId]) {
    let kinds: Vec<_> = actions
        .iter()
        .map(|action| COMMON.iter().position(|common| common == action))
        .collect();
    for (cell, kinds) in cells.iter_mut().zip(kinds.windows(2)) {
        if let [Some(first), Some(second)] = *kinds {
            cell.handler = HANDLERS[first][second];
        }
    }
}
