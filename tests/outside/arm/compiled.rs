//! What gcc writes for plain C passes as `call` tests.

#[test]
fn call_tests_pass_with_no_note() {
    let options = [
        "-O0",
        "-O2",
        "-Os -g -fPIC",
        "-O2 -fno-pic -march=armv7ve+fp",
    ];
    let compiler = "arm-linux-gnueabihf-gcc -marm -fsigned-char";
    crate::riscv::compiled::assert_passes("arm", compiler, &options);
}
