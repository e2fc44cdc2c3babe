//! The cluster script, on this machine and over two sshd servers on loopback.

use std::process::Child;

use serde_json::Value;

use crate::common::{BANRYE, Ran, Sandbox, fixture_text, have, project, wait_until};

const RUN: &str =
    "swans 'my code/faulty.c' --seed 4 --cases 9000 --max-size 30 --keep-going --time-limit 20s";

fn with_faulty() -> Sandbox {
    let sandbox = Sandbox::new().with_env("BANRYE", BANRYE).with_env("SHARDS", "3").with_env("OUT", "out");
    sandbox
        .write("my code/faulty.c", fixture_text("correct/swans.c").replace("\\n\", day)", "\\n\", day % 4)"));
    sandbox
}

fn spawn_in(sandbox: &Sandbox, folder: &str, arguments: &str) -> Child {
    let mut command = sandbox.program(&project("scripts/cluster"));
    command.current_dir(sandbox.path(folder)).env("PARALLEL_HOME", sandbox.tmp());
    command.args(shell_words::split(arguments).unwrap()).spawn().unwrap()
}

fn cluster(sandbox: &Sandbox, hosts: &str) -> Child {
    spawn_in(sandbox, "", &format!("{hosts} {RUN}"))
}

/// The problem `p`, whose answer is its input, for two shards.
fn with_echo() -> Sandbox {
    let sandbox = Sandbox::new().with_env("BANRYE", BANRYE).with_env("SHARDS", "2").with_env("OUT", "out");
    sandbox.write("p/input.fmt", "x: 0..100").write("p/ref.py", "print(input())");
    sandbox
}

#[test]
fn a_raised_budget_continues_the_shards_and_a_change_is_refused() {
    if !have(&["parallel", "python3"]) {
        return;
    }
    let sandbox = with_echo();
    let log = sandbox.path("runs.log").display().to_string();
    sandbox.write("sol.py", format!("with open({log:?}, 'a') as log: log.write('x')\nprint(input())"));
    let run = |flags: &str| Ran::of(spawn_in(&sandbox, "", &format!("p sol.py --cold {flags}")));
    run("--cases 6").exits(0).says("6 cases");
    run("--cases 10").exits(0).says("10 cases").says("No case failed");
    assert_eq!(sandbox.read("runs.log").len(), 10);
    run("--cases 10 --time-limit 9s").exits(2).says("out holds another run: the time limit is 9s");
    sandbox.write("sol.py", "print(0)");
    run("--cases 10").exits(2).says("the solution has changed");
    sandbox.run("report out/shard-1 out/shard-2").says("No case failed");
}

#[test]
fn files_outside_the_folder_keep_their_places() {
    if !have(&["parallel", "python3"]) {
        return;
    }
    let sandbox = with_echo();
    sandbox.write("here/-w.py", "print(-1)").write("library/same.py", "def same(x): return x");
    sandbox.write("it's/sol.py", "from same import same\nprint(same(input()))");
    sandbox.shell("ln -s ../library/same.py \"it's/same.py\"").exits(0);
    let absolute = shell_words::quote(&sandbox.path("it's/sol.py").display().to_string()).into_owned();
    let command = shell_words::quote(&format!("python3 {absolute}")).into_owned();
    for solution in ["\"../it's/sol.py\"", &absolute, &format!("--cmd {command}")] {
        Ran::of(spawn_in(&sandbox, "here", &format!("../p {solution} --cases 4"))).exits(0).says("4 cases");
        sandbox.shell("rm -r here/out").exits(0);
    }
    Ran::of(spawn_in(&sandbox, "here", "--cases 4 --shrink-runs 2 -- ../p -w.py")).exits(1);
    let summary: Value = serde_json::from_str(&sandbox.read("here/out/summary.json")).unwrap();
    for command in ["replay", "retest"] {
        sandbox.shell(&format!("cd here && {}", summary["findings"][0][command].as_str().unwrap())).exits(1);
    }
}

#[test]
fn headers_on_the_include_path_are_sent() {
    if !have(&["parallel", "python3", "gcc"]) {
        return;
    }
    let sandbox = with_echo();
    sandbox.write("one/a.h", "#include <deep/b.h>\n").write("two/deep/b.h", "#include <stdio.h>\n");
    sandbox.write(
        "here/a.c",
        "#include <a.h>\nint main() { int x; scanf(\"%d\", &x); printf(\"%d\", x + STEP); }",
    );
    let flags = format!("-I ../one '-I{}' -D STEP=0 --cases 4", sandbox.path("two").display());
    Ran::of(spawn_in(&sandbox, "here", &format!("../p a.c {flags}"))).exits(0).says("4 cases");
}

#[test]
fn a_shard_s_error_is_shown() {
    if have(&["parallel", "python3"]) {
        let sandbox = with_echo();
        sandbox.write("p/ref.py", "print(1 // 0)").write("sol.py", "print(input())");
        let ran = Ran::of(spawn_in(&sandbox, "", "p sol.py --cases 4")).exits(3);
        ran.says("shard 2/2 cannot be trusted").says("ZeroDivisionError").never_says("No case failed");
    }
}

fn assert_whole(sandbox: &Sandbox, cluster: Child) {
    Ran::of(cluster).exits(1).says("3 of 3 shards").never_says("missing");
    let merged: Value = serde_json::from_str(&sandbox.read("out/summary.json")).unwrap();
    let whole = sandbox.run(&format!("fuzz {RUN} --corpus whole --json")).exits(1).json();
    assert_eq!(
        (&merged["cases"], &merged["groups"][0]["count"]),
        (&whole["cases"], &whole["groups"][0]["count"])
    );
    assert!(sandbox.tree("corpus").keys().eq(sandbox.tree("whole").keys()));
}

#[test]
fn without_a_host_file_it_uses_this_machine() {
    if have(&["parallel", "gcc"]) {
        let sandbox = with_faulty();
        assert_whole(&sandbox, cluster(&sandbox, ""));
    }
}

struct Server(Child);

impl Server {
    /// Each server has a home and a temporary folder of its own.
    fn start(sandbox: &Sandbox, name: &str) -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let [key, home] = ["key", name].map(|name| sandbox.path(name).display().to_string());
        let server = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nPasswordAuthentication no\nPidFile none\n\
             ForceCommand cd {home} && HOME={home} TMPDIR={home} exec bash -c \"$SSH_ORIGINAL_COMMAND\"\n"
        );
        let client = format!(
            "HostName 127.0.0.1\nPort {port}\nIdentityFile {key}\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\nBatchMode yes\n"
        );
        sandbox.write(&format!("{name}/sshd_config"), server).write(&format!("{name}/ssh_config"), client);
        let server = Self(
            sandbox
                .program("/usr/sbin/sshd")
                .args(["-D", "-f", &format!("{home}/sshd_config")])
                .spawn()
                .unwrap(),
        );
        wait_until("sshd listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }
}

fn with_descendants(pid: u32) -> Vec<u32> {
    let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    [pid]
        .into_iter()
        .chain(children.split_whitespace().flat_map(|child| with_descendants(child.parse().unwrap())))
        .collect()
}

/// As a machine that loses power: the server, its sessions and their programs all go at once.
impl Drop for Server {
    fn drop(&mut self) {
        for pid in with_descendants(self.0.id()) {
            let _ = rustix::process::kill_process(
                rustix::process::Pid::from_raw(pid as i32).unwrap(),
                rustix::process::Signal::KILL,
            );
        }
        self.0.wait().unwrap();
    }
}

#[test]
fn a_server_that_stops_mid_run_loses_no_shard() {
    if !have(&["parallel", "rsync", "ssh", "sshd", "gcc"]) {
        return;
    }
    let sandbox = with_faulty();
    // As root, sshd wants its privilege separation folder. Anyone else cannot make it, and does not need it.
    sandbox.shell("ssh-keygen -q -t ed25519 -N '' -f key && { mkdir -p /run/sshd || true; }").exits(0);
    let [_first, second] = ["a", "b"].map(|name| Server::start(&sandbox, name));
    let line =
        |name: &str| format!("ssh -F {} {name}\n", sandbox.path(&format!("{name}/ssh_config")).display());
    sandbox.write("hosts.txt", format!("# two machines\n{}{}", line("a"), line("b")));
    let running = cluster(&sandbox, "hosts.txt");
    wait_until("a shard runs on the second server", || {
        sandbox.shell("ls b/tmp.*/shard-*/journal.json").code == 0
    });
    drop(second);
    assert_whole(&sandbox, running);
    let log = sandbox.read("out/jobs.log");
    assert_eq!(log.lines().filter(|line| line.contains("ssh_config a\t")).count(), 3, "{log}");
}
