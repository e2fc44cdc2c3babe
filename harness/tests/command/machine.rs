//! What the machine cannot give is an error that names the limit, and never a verdict.

use crate::common::{BANRYE, Ran, Sandbox, have, is_portable};

/// Fuzzes a program that should echo a number, after the shell has run `limits`.
fn echo_under(limits: &str, name: &str, text: &str, flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "x: 0..1000").write("ref", "#!/bin/sh\nexec cat\n").write(name, text);
    let fuzz = format!("'{BANRYE}' fuzz . {name} --shrink-runs 1 --time-limit 20s");
    let flags = if flags.is_empty() { "--cases 2 --jobs 1" } else { flags };
    sandbox.shell(&format!("chmod +x ref; {limits}; {fuzz} {flags}"))
}

fn c_under(limits: &str, body: &str, flags: &str) -> Ran {
    let text = format!(
        "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <sys/resource.h>\n\
         __attribute__((noinline)) int down(int d) {{ volatile char pad[64] = {{0}}; return d ? down(d - 1) + pad[0] : 0; }}\n\
         int main() {{ int x; scanf(\"%d\", &x); {body} printf(\"%d\\n\", x); }}"
    );
    echo_under(limits, "a.c", &text, flags)
}

#[track_caller]
fn blames(ran: Ran, limit: &str) {
    assert!(matches!(ran.code, 2 | 3), "{ran:#?}");
    ran.says(limit).never_says("runtime-error");
}

#[test]
fn an_overflow_of_a_stack_that_is_too_small_is_no_verdict() {
    if !have(&["gcc", "rustc", "node"]) {
        return;
    }
    let small = "ulimit -s 8192";
    blames(c_under(small, "x += down(500000);", ""), "ulimit -Hs");
    blames(c_under(small, "volatile char large[50 << 20]; large[x] = 0;", ""), "ulimit -Hs");
    let rust = "fn down(d: u32) -> u32 { if d == 0 { 0 } else { std::hint::black_box(&[down(d - 1); 16])[0] } }\n\
                fn main() { down(500000); }";
    blames(echo_under(small, "a.rs", rust, ""), "ulimit -Hs");
    blames(
        echo_under(small, "a.js", "const down = d => d && down(d - 1) + 1; down(500000);", ""),
        "ulimit -Hs",
    );
}

#[test]
fn a_small_stack_excuses_no_other_crash() {
    if have(&["gcc"]) {
        c_under("ulimit -s 8192", "", "").exits(0);
        let crashes = |flags: &str| c_under("ulimit -s 8192", "*(volatile int *)(long)x = 1;", flags);
        if is_portable() {
            // It cannot see where the access was, and so asks for the stack to be stated.
            blames(crashes(""), "--stack 8192K");
            crashes("--cases 2 --stack 8192K").exits(1).says("SIGSEGV");
        } else {
            crashes("").exits(1).says("SIGSEGV");
        }
    }
}

#[test]
fn a_soft_limit_is_lifted_and_a_hard_one_is_named() {
    if !have(&["gcc"]) {
        return;
    }
    let allocates = "volatile char *kept = malloc(450 << 20); kept[x] = 1;";
    let flags = "--cases 2 --jobs 1 --memory-limit 1G";
    c_under("ulimit -Sd 400000", allocates, flags).exits(0);
    blames(c_under("ulimit -d 400000", allocates, flags), "ulimit -Hd");
    blames(c_under("ulimit -f 8192", "printf(\"%*s\", 9 << 20, \"\");", ""), "ulimit -Hf");
    blames(c_under("ulimit -t 1", "for (volatile int on = 1; on;);", "--cases 1 --cold"), "ulimit -Ht");
}

#[test]
fn a_sigkill_is_a_verdict_only_if_it_comes_again() {
    if have(&["gcc"]) {
        let once = "if (fopen(getenv(\"MARK\"), \"wx\")) raise(SIGKILL);";
        blames(c_under("export MARK=$PWD/mark", once, "--cases 1 --cold"), "none did in a second run");
        c_under("true", "raise(SIGKILL);", "").exits(1).says("SIGKILL");
    }
}

#[test]
fn many_jobs_get_their_descriptors_or_a_clear_error() {
    if !have(&["gcc"]) {
        return;
    }
    let checks_its_limit =
        "struct rlimit files; getrlimit(RLIMIT_NOFILE, &files); x += files.rlim_cur != 1024;";
    let flags = "--cases 300 --jobs 16";
    c_under("ulimit -Sn 40", checks_its_limit, flags).exits(0);
    blames(c_under("ulimit -n 40", "", flags), "fewer --jobs");
}
