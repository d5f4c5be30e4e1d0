//! What gcc writes for plain C passes as `call` tests.

#[test]
fn call_tests_pass_with_no_note() {
    let options = ["-O0", "-O2", "-Os -g -fPIC", "-O3 -fno-pic"];
    // Left to itself, gcc relies on registers that it knows a callee to spare, which earns a note.
    let compiler = "aarch64-linux-gnu-gcc -fsigned-char -ffp-contract=off -fno-ipa-ra";
    crate::riscv::compiled::assert_passes("aarch64", compiler, &options);
}
