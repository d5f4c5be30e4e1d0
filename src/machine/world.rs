//! All that lies outside the processor and its memory, simulated.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use super::{Devices, Errands, Files, Refusals};

/// A live terminal, for a program that is run with no lab.
pub trait Console: Send + Sync + Debug {
    /// The next line of input with its end; empty at the end of input.
    fn read_line(&self) -> Vec<u8>;

    /// Takes output for descriptor 1 or 2, and says whether anyone is still listening.
    fn write(&self, descriptor: u64, data: &[u8]) -> bool;
}

/// What an ISA keeps between system calls, outside guest memory.
trait Kept: Any + Send + Debug {
    fn copy(&self) -> Box<dyn Kept>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Send + Debug + Clone + PartialEq> Kept for T {
    fn copy(&self) -> Box<dyn Kept> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

#[derive(Debug)]
struct KeptBox(TypeId, Box<dyn Kept>);

impl Clone for KeptBox {
    fn clone(&self) -> Self {
        Self(self.0, self.1.copy())
    }
}

impl PartialEq for KeptBox {
    fn eq(&self, other: &Self) -> bool {
        self.1.equals(&*other.1)
    }
}

/// The part of the world that can change what a program does next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub files: Files,
    pub refusals: Refusals,
    pub devices: Devices,
    /// Simulated time, which only the ISA's calls move.
    pub nanoseconds: u64,
    /// The end of the heap. See [`super::Guest::grow_heap`].
    pub heap_end: u64,
    pub(super) input: Arc<Vec<u8>>,
    pub(super) input_position: usize,
    pub(super) heap_size: u64,
    /// The instructions that are no longer as they were assembled, by address.
    pub(super) rewritten: BTreeSet<u64>,
    kept: Vec<KeptBox>,
}

impl World {
    pub(crate) fn has_heap(&self) -> bool {
        self.heap_size > 0
    }

    /// All the input there has been, read or not.
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    pub(crate) fn unread_input(&self) -> &[u8] {
        &self.input[self.input_position..]
    }

    pub fn set_input(&mut self, input: impl Into<Arc<Vec<u8>>>) {
        (self.input, self.input_position) = (input.into(), 0);
    }

    /// The run's one value of type `T`, which starts as its default. It is reset, copied and
    /// compared with the rest of the machine.
    pub fn kept<T: Any + Send + Debug + Clone + PartialEq + Default>(&mut self) -> &mut T {
        let wanted = TypeId::of::<T>();
        let found = self.kept.iter().position(|kept| kept.0 == wanted);
        let index = found.unwrap_or_else(|| {
            self.kept.push(KeptBox(wanted, Box::new(T::default())));
            self.kept.len() - 1
        });
        let kept: &mut dyn Any = &mut *self.kept[index].1;
        kept.downcast_mut().expect("it was found by its type")
    }
}

/// What a program has written and asked for. It cannot be read back, so it is no part of the state.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// With a console, the two streams go there and are not kept.
    pub console: Option<Arc<dyn Console>>,
    pub errands: Errands,
    /// The instruction that last looked for a key when none was left, and the count before it.
    pub(crate) starved: Option<(u64, u64)>,
    /// The count of instructions when a call first wanted a line of input, and found no whole one.
    pub(crate) lacked_input_at: Option<u64>,
    /// The bytes that count towards the limit.
    pub(super) kept_bytes: u64,
}

impl Output {
    /// Takes what has been printed, which then no longer counts towards the limit.
    pub(crate) fn drain(&mut self) -> Vec<u8> {
        let mut printed = std::mem::take(&mut self.stdout);
        printed.append(&mut self.stderr);
        self.kept_bytes = self.kept_bytes.saturating_sub(printed.len() as u64);
        printed
    }
}
