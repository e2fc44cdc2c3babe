//! Links the `banrye` binary statically on Linux, where this machine can, and with Linux's stack on Windows.
//!
//! A static binary starts in about half the time, and runs on a cluster's hosts whatever their C library.
//! Cargo cannot ask for `crt-static` on behalf of one binary. So the linker is given, ahead of the system's
//! shared libraries, scripts of the same names that point to the archives. Users of the library are not affected.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Each library that the standard library asks for, and what stands in for it.
const ARCHIVES: [(&str, &str); 7] = [
    ("gcc_s", "-l:libgcc_eh.a -l:libgcc.a"),
    ("util", "-l:libutil.a"),
    ("rt", "-l:librt.a"),
    ("pthread", "-l:libpthread.a"),
    ("m", "-l:libm.a"),
    ("dl", "-l:libdl.a"),
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
];

/// What a main thread has on Linux and macOS. On Windows it would have an eighth of that.
const STACK_BYTES: u32 = 8 << 20;

/// Threads and unwinding are what static C libraries have been known to break.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=BANRYE_LINK_DYNAMIC");
    let target = variable("TARGET");
    if target.contains("-windows-") {
        let option = if target.ends_with("-msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
    let is_native_glibc = target.ends_with("-linux-gnu") && target == variable("HOST");
    let is_static_already = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_native_glibc || is_static_already || !variable("BANRYE_LINK_DYNAMIC").is_empty() {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (name, archives) in ARCHIVES {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({archives})\n"))?;
    }
    let arguments = ["-no-pie".to_owned(), "-static".to_owned(), format!("-L{}", folder.display())];
    if probe_runs(&folder, &arguments)? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether a small program links and runs with these arguments, under the user's own linker and flags.
fn probe_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, PROBE)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(&program)))
}
