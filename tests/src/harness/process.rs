//! A child process with captured output, which can be killed, frozen and started again.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::eventually;

pub fn repo_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The binary under test: `ONEREPLY_BIN`, or the debug build.
pub fn onereply_bin() -> PathBuf {
    let debug_build = || repo_root().join("target/debug/onereply");
    env::var_os("ONEREPLY_BIN").map_or_else(debug_build, PathBuf::from)
}

/// A command that inherits none of the caller's onereply, etcd or Kubernetes settings.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        let mut prefixes = ["ONEREPLY_", "ETCD_", "ETCDCTL_", "KUBERNETES_"].into_iter();
        if prefixes.any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// Killed when dropped. During a panic it then prints the end of its output.
pub struct Process {
    /// What the next `start` runs.
    pub command: Command,
    child: Option<Child>,
    log: NamedTempFile,
}

impl Process {
    /// Not yet started.
    pub fn new(mut command: Command) -> Self {
        let log = tempfile::Builder::new().append(true).tempfile().unwrap();
        let output = || log.as_file().try_clone().unwrap();
        command
            .stdin(Stdio::null())
            .stdout(output())
            .stderr(output());
        Self {
            command,
            child: None,
            log,
        }
    }

    pub fn spawn(command: Command) -> Self {
        let mut process = Self::new(command);
        process.start();
        process
    }

    /// Starts it afresh, killing it first if it runs.
    pub fn start(&mut self) {
        self.kill();
        match self.command.spawn() {
            Ok(child) => self.child = Some(child),
            Err(error) => panic!("cannot run {:?}: {error}", self.command.get_program()),
        }
    }

    /// SIGKILL. Returns once it is gone.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            // Both fail only if it is gone already.
            let _ = child.kill();
            let _ = child.wait();
        }
    }

    /// SIGSTOP.
    pub fn freeze(&mut self) {
        self.signal(Signal::STOP);
    }

    /// SIGCONT.
    pub fn thaw(&mut self) {
        self.signal(Signal::CONT);
    }

    /// SIGTERM. Follow it with `exited`.
    pub fn terminate(&mut self) {
        self.signal(Signal::TERM);
    }

    fn signal(&mut self, signal: Signal) {
        self.assert_running();
        kill_process(Pid::from_child(self.child.as_ref().unwrap()), signal).unwrap();
    }

    pub async fn exited(&mut self) -> ExitStatus {
        eventually("a process to exit", async || self.exit_status()).await
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let child = self.child.as_mut().expect("a started process");
        child.try_wait().unwrap()
    }

    #[track_caller]
    pub fn assert_running(&mut self) {
        if let Some(status) = self.exit_status() {
            panic!("{:?} ended with {status}", self.command.get_program());
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.as_ref().expect("a started process").id()
    }

    /// Standard output and error of all its runs.
    pub fn logs(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// Waits for a line with this text, and returns it.
    pub async fn log_line(&self, text: &str) -> String {
        let find = async || {
            self.logs()
                .lines()
                .find(|line| line.contains(text))
                .map(String::from)
        };
        eventually(&format!("a log line with {text:?}"), find).await
    }

    /// Resident memory in bytes.
    pub fn rss(&self) -> u64 {
        if cfg!(target_os = "linux") {
            return memory(self.pid(), "VmRSS:");
        }
        let pid = self.pid().to_string();
        let ps = Command::new("ps").args(["-o", "rss=", "-p", &pid]).output();
        kibibytes(&String::from_utf8(ps.unwrap().stdout).unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let logs = self.logs();
            let lines = Vec::from_iter(logs.lines());
            let tail = lines[lines.len().saturating_sub(12)..].join("\n");
            eprintln!("--- {:?} last said:\n{tail}", self.command.get_program());
        }
    }
}

/// The most bytes that a process has had resident. Linux only.
pub fn peak_rss(pid: u32) -> u64 {
    memory(pid, "VmHWM:")
}

fn memory(pid: u32, label: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(label));
    kibibytes(&line.expect("a live process").replace("kB", ""))
}

fn kibibytes(text: &str) -> u64 {
    text.trim().parse::<u64>().unwrap() * 1024
}
