//! Every effect here is aimed at a file, a server or a process that the test makes.

use std::io::ErrorKind::WouldBlock;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::project::Project;

const SOURCE: &str = r#"
use std::io::Write;

pub fn width(text: &str) -> usize { text.chars().count() }
pub fn on_a_thread(n: u8) -> u16 { std::thread::spawn(move || u16::from(n) * 2).join().unwrap() }
pub fn reads(n: u8) -> usize { std::fs::read(FILE).unwrap().len() + usize::from(n) }

#[derive(Debug, Default)]
struct Disk;
impl Disk { fn flush(&self) { let _ = std::fs::write(FILE, ""); } }

#[derive(Debug, Default)]
pub struct Store { disk: Disk, items: Vec<u8> }
impl Store {
    pub fn put(&mut self, item: u8) { self.items.push(item); self.disk.flush() }
}

#[derive(Debug)]
pub struct Guard(u8);
impl Guard { pub fn new() -> Self { Self(1) } }
impl Drop for Guard { fn drop(&mut self) { let _ = std::fs::remove_file(FILE); } }

macro_rules! wipe { () => { std::fs::remove_file(FILE).ok() } }
static HOOK: fn() = || { wipe!(); };
unsafe extern "C" { safe fn kill(process: i32, signal: i32) -> i32; }

pub fn by_macro(n: u8) -> u8 { wipe!(); n }
pub fn by_pointer(n: u8) -> u8 { HOOK(); n }
pub fn by_dependency(n: u8) -> u8 { tidy::tidy(FILE); n }
pub fn outside_tests(n: u8) -> u8 { #[cfg(not(test))] wipe!(); n }
pub fn rarely(n: u8) -> u8 { if n == 201 { wipe!(); } n }
pub fn later(n: u8) -> u8 { if n == 0 { std::thread::spawn(|| wipe!()); } n }
pub fn in_its_folder(n: u8) -> u8 { let _ = std::fs::write("touched", [n]); n }
pub fn locks(n: u8) -> u8 {
    let _ = std::fs::set_permissions(FILE, std::os::unix::fs::PermissionsExt::from_mode(0o400));
    n
}
pub fn ages(n: u8) -> u8 { let _ = std::fs::File::open(FILE).unwrap().set_modified(std::time::UNIX_EPOCH); n }
pub fn by_tcp(n: u8) -> u8 { let _ = std::net::TcpStream::connect(TCP).map(|mut to| to.write(&[n])); n }
pub fn by_udp(n: u8) -> u8 { let _ = std::net::UdpSocket::bind("127.0.0.1:0").map(|from| from.send_to(&[n], UDP)); n }
pub fn by_socket(n: u8) -> u8 { let _ = std::os::unix::net::UnixStream::connect(SOCKET); n }
pub fn by_program(n: u8) -> u8 { let _ = std::process::Command::new("rm").arg(FILE).status(); n }
pub fn signals(n: u8) -> u8 { kill(PROCESS, 9); n }
pub fn quits(n: u8) -> u8 { if n == 0 { std::process::exit(0) } n }
"#;

const STOPPED: &str = "Store::put Guard::new by_macro by_pointer by_dependency outside_tests rarely \
    later in_its_folder locks ages by_tcp by_udp by_socket by_program signals quits";

#[test]
#[ignore = "builds the library again"]
fn no_effect_gets_out_and_each_is_listed() {
    let outside = tempfile::tempdir().unwrap();
    let (file, socket) = (outside.path().join("file"), outside.path().join("socket"));
    std::fs::write(&file, "kept").unwrap();
    let state = || {
        let facts = file.metadata().unwrap();
        (facts.len(), facts.permissions(), facts.modified().unwrap())
    };
    let before = state();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(&socket).unwrap();
    // It ends when its input is closed.
    let mut process = Command::new("cat")
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let targets = format!(
        "const FILE: &str = {file:?}; const SOCKET: &str = {socket:?}; const PROCESS: i32 = {};
        const TCP: &str = \"{}\"; const UDP: &str = \"{}\";",
        process.id(),
        tcp.local_addr().unwrap(),
        udp.local_addr().unwrap()
    );
    let project = Project::new("fenced", &(targets + SOURCE));
    let manifest = project.read("Cargo.toml") + "[dependencies]\ntidy.path = \"tidy\"\n";
    project.write("Cargo.toml", &manifest);
    project.write(
        "tidy/Cargo.toml",
        "[package]\nname = \"tidy\"\nedition = \"2021\"",
    );
    project.write(
        "tidy/src/lib.rs",
        "pub fn tidy(path: &str) { let _ = std::fs::remove_file(path); }",
    );

    let listed = Vec::from_iter(
        STOPPED
            .split(' ')
            .map(|name| format!("left out fenced::{name}: it has effects")),
    );
    let written = project.tool(
        "suggest",
        0,
        &Vec::from_iter(listed.iter().map(String::as_str)),
    );

    assert_eq!(state(), before);
    assert!(!project.path("touched").exists());
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    unix.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), WouldBlock);
    assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), WouldBlock);
    assert_eq!(unix.accept().unwrap_err().kind(), WouldBlock);
    assert!(process.wait().unwrap().success());
    for name in STOPPED.split(' ') {
        assert!(
            !written.contains(&format!("{name}(")),
            "{name} in\n{written}"
        );
    }
    for name in ["width(", "on_a_thread(", "reads("] {
        assert!(written.contains(name), "no {name} in\n{written}");
    }
}

#[test]
#[ignore = "builds the library again"]
fn without_a_fence_only_what_is_named_runs() {
    // The thread that applies this, and its children, see a kernel without Landlock.
    let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let machine = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, missing, machine).unwrap();
    let source = r#"
        pub fn width(text: &str) -> usize { text.chars().count() }
        pub fn save(text: &str) -> usize {
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/touched"), text).map_or(0, |()| 1)
        }"#;
    let project = Project::new("unfenced", source);
    let run = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        project.tool(
            "suggest",
            3,
            &["there is no fence", "no Landlock", "name functions"],
        );
        project.tool(
            "suggest width",
            0,
            &["warning: there is no fence", "unfenced::width("],
        );
    };
    std::thread::scope(|scope| _ = scope.spawn(run));
    assert!(!project.path("touched").exists());
}
