//! The C library that courses use, simulated.

const FUNCTIONS_AT: u64 = 0x3f00_0000;
const VARIABLES_AT: u64 = 0x3f10_0000;
const VARIABLES: &[&str] = &["stdin", "stdout", "stderr", "environ"];
const FUNCTIONS: &str = "printf scanf exit puts fprintf malloc gets free fopen atoi __printf_chk strlen \
    putchar getchar fgets fclose fflush sprintf snprintf sscanf fscanf __isoc99_scanf calloc realloc \
    strcmp strcpy memcpy memset rand srand time sqrt pow __stack_chk_fail";

/// Every name that the library defines.
pub fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.split(' ').chain(VARIABLES.iter().copied())
}

/// Where the function or variable of this name lies, in both widths.
pub fn address(name: &str) -> Option<u64> {
    let function = FUNCTIONS.split(' ').position(|known| known == name);
    let variable = VARIABLES.iter().position(|known| *known == name);
    function
        .map(|index| FUNCTIONS_AT + 16 * index as u64)
        .or(variable.map(|index| VARIABLES_AT + 8 * index as u64))
}
