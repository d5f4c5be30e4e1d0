fn main() -> std::process::ExitCode {
    asmgrade::cli::main()
}
