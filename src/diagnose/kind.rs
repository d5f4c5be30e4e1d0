//! The kinds of problem and note. The manual's page of kinds is generated from this table.

use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($kind:ident $name:literal $meaning:literal $line:literal $advice:literal;)*) => {
        /// What sort of thing a finding is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Kind {
            $(#[doc = $meaning] #[serde(rename = $name)] $kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => $name),* }
            }

            /// A sentence that holds no value from any run, so a hidden test may show it.
            pub fn meaning(self) -> &'static str {
                match self { $(Kind::$kind => $meaning),* }
            }

            /// Which line a finding of this kind names.
            pub fn line_named(self) -> &'static str {
                match self { $(Kind::$kind => $line),* }
            }

            /// What to try, when nothing more exact is known.
            pub fn advice(self) -> &'static str {
                match self { $(Kind::$kind => $advice),* }
            }
        }
    };
}

kinds! {
    Assembly "assembly"
        "The file does not assemble, or lacks a label that a test needs."
        "The offending one"
        "Mend the first error first: later ones often follow from it.";
    Rule "rule"
        "A rule of the lab is broken."
        "The offending one"
        "Read the task again for what you may and must use.";
    WrongRam "wrong-ram"
        "Memory holds other values than expected."
        "The last to write the first wrong value"
        "Work back from the line that wrote the first wrong value.";
    WrongStack "wrong-stack"
        "The stack holds other values than expected."
        "The last to write the first wrong value"
        "Match each push with a pop, and check their order.";
    WrongRegister "wrong-register"
        "A register holds another value than expected."
        "The last to write it"
        "Work back from the line that last wrote the register.";
    WrongReturn "wrong-return"
        "The result or exit status is not the expected one."
        "The last to write it"
        "Work back from the line that last wrote the result.";
    WrongOutput "wrong-output"
        "The output, or a file, differs from the expected text."
        "The one that wrote the first wrong character"
        "Find the first character that differs, and what the call that wrote it was given.";
    WrongPicture "wrong-picture"
        "The display shows another picture than expected."
        "The last to draw the first wrong pixel"
        "Work out the address and the colour of the first wrong pixel by hand, and compare.";
    OverBudget "over-budget"
        "The run costs more than the test allows."
        "The costliest"
        "Start with the costliest line: keep values in registers, and walk memory in order.";
    BadAddress "bad-address"
        "The program used memory that is not its own, or wrote to its code."
        "The faulting one"
        "Check how the address is computed, and where the loop over it stops.";
    BadJump "bad-jump"
        "The program went to an address that holds no instruction."
        "The jump"
        "Check that the address was stored before the jump, and not overwritten since.";
    Misaligned "misaligned"
        "An address is not a multiple of the size that the instruction or call needs."
        "The faulting one"
        "Move pointers, the stack pointer too, by whole multiples of the size.";
    DivideByZero "divide-by-zero"
        "The program divided by zero."
        "The faulting one"
        "Test the divisor before dividing.";
    Overflow "overflow"
        "A result does not fit, in an instruction that traps."
        "The faulting one"
        "Check the operands, or use an instruction that wraps.";
    BadCall "bad-call"
        "The program asked for a system call, library call or instruction that is not offered."
        "The faulting one"
        "Check the number or name of the call.";
    StackOverflow "stack-overflow"
        "The stack grew past its limit."
        "The faulting one"
        "Check that every recursion reaches its base case, and that no loop pushes more than it pops.";
    StackUnderflow "stack-underflow"
        "The program took more off the stack than was on it."
        "The faulting one"
        "Count the pushes and pops on each path: they must match.";
    EndlessLoop "endless-loop"
        "The machine came back to a state that it was in before, so the program can never end."
        "One in the loop"
        "Check that each round changes what the loop's condition tests.";
    Limit "limit"
        "Instructions, memory or output ran out."
        "Where the program stood"
        "Look for a loop whose condition is never met.";
    StackImbalance "stack-imbalance"
        "A function returns with the stack pointer moved."
        "The return"
        "Release exactly what the function took from the stack, on every path to a return.";
    LostReturnAddress "lost-return-address"
        "A return goes astray because its address was overwritten."
        "The overwriting one"
        "Save the return address on the stack before the call, and restore it before returning.";
    CallOrJump "call-or-jump"
        "A jump stands where a call belongs, or a call where a jump belongs."
        "The jump or call"
        "Call a function that should come back, and jump to a label in the same function.";
    ClobberedRegister "clobbered-register"
        "A function returns with a callee-saved register, `gp` or `tp` changed, or the direction flag set."
        "The last to write it"
        "Save the register on entry and restore it before returning, or use a temporary.";
    StaleRegister "stale-register"
        "A caller-saved register is relied on after a call."
        "The reading one"
        "Keep the value in a callee-saved register, or on the stack, across the call.";
    BelowStack "below-stack"
        "Data is kept beyond the stack pointer."
        "The storing one"
        "Move the stack pointer first, then store.";
    CallerFrame "caller-frame"
        "A function stores past its own frame, into its caller's."
        "The storing one"
        "Check the offset against the size of the frame: in 16 bytes, the last word of 4 is at 12.";
    Uninitialised "uninitialised"
        "A value that was never set decides a branch, an address, output or a result."
        "The reading one"
        "Give it a value before its first use.";
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}
