//! What each sort of edit says of the slip that it undoes, and what a tutor would ask.

use crate::grading::result::Cause;
use crate::isa::handbook::habits::Slip;

#[derive(Debug, PartialEq)]
pub(crate) struct Idea {
    pub cause: Cause,
    question: Option<&'static str>,
}

impl Idea {
    pub(super) fn of(slip: Slip) -> &'static Self {
        match slip {
            Slip::Signedness => SIGNEDNESS,
            Slip::Size => SIZE,
            Slip::Width => WIDTH,
            Slip::Call => CALL,
            Slip::Operation => OPERATION,
            Slip::Condition => CONDITION,
            Slip::Address => ADDRESS,
            Slip::Cell => CELL,
            Slip::Operand => OPERAND,
            Slip::OffByOne => OFF_BY_ONE,
            Slip::Character => CHARACTER,
            Slip::Service => SERVICE,
            Slip::Stack => STACK,
            Slip::NoStart => NO_START,
            Slip::NoStep => NO_STEP,
            Slip::NoCopy => NO_COPY,
            Slip::NoStore => NO_STORE,
            Slip::NoConversion => NO_CONVERSION,
            Slip::NoExit => NO_EXIT,
            Slip::NoGuard => NO_GUARD,
            Slip::NoStack => NO_STACK,
            Slip::NoLine => NO_LINE,
        }
    }

    pub(crate) fn question(&self) -> &'static str {
        self.question.unwrap_or(self.cause.question())
    }
}

macro_rules! ideas {
    ($($name:ident $cause:ident $($question:literal)?;)*) => {
        $(pub(crate) const $name: &Idea = &Idea {
            cause: Cause::$cause,
            question: [$(Some($question),)? None][0],
        };)*
    };
}

ideas! {
    SIGNEDNESS Signedness;
    CONDITION Condition;
    BOUNDARY Boundary;
    OPERATION Operation;
    SIZE Size;
    WIDTH Size "how many bytes wide is this value?";
    OPERAND Operand;
    DESTINATION Operand "where does the code that follows look for this value?";
    REUSED Operand "is this register still needed for something else?";
    ORDER Order;
    COMPARED Order "which way round does this compare its operands?";
    CONSTANT Constant;
    OFF_BY_ONE Boundary "what should the first and the last value be?";
    DIRECTION Constant "in which direction should this go?";
    CHARACTER Constant "is this a character or a number, and what is the character's code?";
    OFFSET Size "how many bytes from the start does this value lie?";
    ADDRESS Address;
    CELL Address "do you mean a number itself here, or what a cell holds?";
    TARGET Target;
    CALL Call;
    SERVICE Service;
    STACK Stack;
    DATA Data;
    ROOM Data "how many bytes does this need?";
    TERMINATOR Data "how does the code that reads this text know where it ends?";
    TEXT Data "is this exactly the text that is expected, spaces and line breaks included?";
    FORMAT Data "what sort and size of value does each `%` stand for?";
    ALIGNMENT Data "at what sort of address must this data start?";
    EXTRA Extra;
    MISPLACED Misplaced;
    SEQUENCE Misplaced "in which order must these lines run?";
    LABEL Misplaced "which lines should run after a jump to this label, and which should not?";
    // These follow "something is missing before this line".
    NO_START Missing "does every value start as it should?";
    NO_STEP Missing "what has to move on by this point?";
    NO_COPY Missing "is each value where the next lines look for it?";
    NO_STORE Missing "does memory get, and give, all that it should?";
    NO_CONVERSION Missing "is the value in the form that the next lines need?";
    NO_EXIT Missing "where does the program go on from here?";
    NO_GUARD Missing "is there a case that needs other treatment?";
    NO_STACK Stack "is all that goes on the stack taken off again?";
    NO_SAVE Unsaved "which registers must hold the same at the return as on entry?";
    KEPT Unsaved;
    NO_NOP Missing "should this line run in the delay slot of the branch above it?";
    NO_LINE Missing "what else has to happen by this point?";
}
