//! Follows calls and returns. It only ever guesses for the sake of an explanation.

use std::ops::ControlFlow;

use crate::isa::{Abi, Link};
use crate::machine::{Flow, Instruction, Observer, Op, Route, State, Transfer};

/// How many of the newest frames are searched, which bounds the work for one jump.
const SEARCHED: usize = 16;
/// More than fit on the default stack.
const MAX_FRAMES: usize = 300_000;
/// How far ahead, in bytes of code, a stored address is taken for the return address of a call.
const CALL_SEQUENCE: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub entry: u64,
    /// `None` for the frame that the run starts in.
    pub call_site: Option<u64>,
    /// `None` for a program that has nowhere to return to.
    pub return_address: Option<u64>,
    /// On entry.
    pub stack_pointer: u64,
    /// What stood in the places of the first arguments on entry. Where the stack grows up, they are
    /// the last arguments, the newest first.
    pub arguments: [u64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Called,
    /// Frames above this one, which never returned, are gone too.
    Returned(Frame),
    /// A return instruction went where no call expects it.
    Astray,
}

#[derive(Clone, Debug)]
pub(crate) struct Calls {
    abi: &'static Abi,
    frames: Vec<Frame>,
    event: Option<Event>,
    /// The last code address that was stored, where return addresses live in memory.
    announced: u64,
    complete: bool,
}

impl Calls {
    pub(crate) fn new(abi: &'static Abi) -> Self {
        Self {
            abi,
            frames: Vec::new(),
            event: None,
            announced: 0,
            complete: false,
        }
    }

    /// Opens the first frame of a program or a call that is ready to run.
    pub(crate) fn begin(&mut self, state: &State) {
        let harness = Some(self.abi.linked_address(state))
            .filter(|&address| address == self.abi.return_address);
        self.frames.clear();
        self.frames.push(self.frame(state, None, harness));
        self.complete = true;
    }

    /// Forgets the frames, because a part of the run has not been seen.
    pub(crate) fn skip(&mut self) {
        self.frames.clear();
        self.complete = false;
    }

    /// Forgets the newest frame, because its call is not carried out.
    pub(crate) fn forget_newest(&mut self) {
        self.frames.pop();
    }

    /// The oldest first.
    pub(crate) fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether the frames go back to the start of the run.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// What the instruction that has just run did.
    pub(crate) fn event(&self) -> Option<Event> {
        self.event
    }

    fn frame(&self, state: &State, call_site: Option<u64>, return_address: Option<u64>) -> Frame {
        let (stack_pointer, word) = (state.stack_pointer(), self.abi.word.bytes());
        let word_at = |address| state.memory().peek_number(address, word);
        let above = u64::from(self.abi.link == Link::Stack);
        let stacked = |index| {
            word_at(
                self.abi
                    .stack_item(state.stack(), stack_pointer, above + index),
            )
        };
        let in_registers = self.abi.arguments;
        let arguments = [0, 1, 2].map(|index| match in_registers.get(index) {
            Some(&slot) => state.slots[slot],
            None => stacked((index - in_registers.len()) as u64),
        });
        Frame {
            entry: state.pc,
            call_site,
            return_address,
            stack_pointer,
            arguments,
        }
    }

    fn newest(&self) -> impl Iterator<Item = (usize, &Frame)> {
        self.frames.iter().enumerate().rev().take(SEARCHED)
    }

    /// `transfer` was taken, by the instruction at `site`.
    fn classify(&mut self, state: &State, site: u64, transfer: Transfer) -> Option<Event> {
        if transfer.kind == Flow::Call {
            return Some(self.call(state, site, transfer));
        }
        // A handler goes back to wherever the program was, which may look like any return address.
        if transfer.route == Route::Trap
            && transfer.kind == Flow::Plain
            && state.world.devices.has_handled()
        {
            return None;
        }
        if transfer.is_indirect()
            && let Some(depth) = self.returning_frame(state.pc)
        {
            let frame = self.frames[depth];
            self.frames.truncate(depth);
            return Some(Event::Returned(frame));
        }
        let is_jump = matches!(transfer.route, Route::Direct | Route::Computed);
        let may_call =
            is_jump && (transfer.kind == Flow::Return || state.pc != transfer.returns_to);
        if may_call
            && [self.announced, self.abi.linked_address(state)].contains(&transfer.returns_to)
        {
            self.announced = 0;
            return Some(self.call(state, site, transfer));
        }
        (transfer.kind == Flow::Return && self.complete).then_some(Event::Astray)
    }

    fn returning_frame(&self, target: u64) -> Option<usize> {
        let mut candidates = self
            .newest()
            .chain(self.frames.first().map(|first| (0, first)));
        candidates
            .find(|(_, frame)| frame.return_address == Some(target))
            .map(|(depth, _)| depth)
    }

    fn call(&mut self, state: &State, site: u64, transfer: Transfer) -> Event {
        let frame = self.frame(state, Some(site), Some(transfer.returns_to));
        // The same call again with no stack taken was a plain jump, and its frame is dead.
        let level = self
            .newest()
            .take_while(|(_, old)| old.stack_pointer == frame.stack_pointer);
        if let Some((depth, _)) = level
            .filter(|(_, old)| old.call_site == frame.call_site)
            .last()
        {
            self.frames.truncate(depth);
        }
        if self.frames.len() == MAX_FRAMES {
            self.skip();
        }
        self.frames.push(frame);
        Event::Called
    }
}

impl Observer for Calls {
    #[inline]
    fn op(&mut self, state: &State, op: &Op) {
        if let (Link::Memory(_), Op::Store { from, .. }) = (self.abi.link, op) {
            let address = self.abi.addressing.address(from.read(&state.slots));
            if address.wrapping_sub(state.pc) < CALL_SEQUENCE {
                self.announced = address;
            }
        }
    }

    #[inline]
    fn after(
        &mut self,
        state: &State,
        instruction: &Instruction,
        transfer: Option<Transfer>,
    ) -> ControlFlow<()> {
        self.event = transfer
            .filter(|transfer| transfer.taken)
            .and_then(|transfer| self.classify(state, instruction.pc, transfer));
        ControlFlow::Continue(())
    }
}
