//! The seccomp half of the fence: any system call but a harmless one ends the process.
//!
//! Landlock alone leaves UDP, Unix sockets, modes, owners and times open, and on older kernels
//! TCP, signals and truncation too. It also refuses with an error, which a function may swallow.

use std::collections::BTreeMap;
use std::error::Error;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// These calls are harmless whatever their arguments. The launcher needs `execve`, and what that
/// starts stays behind the fence.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Memory, threads and the process itself.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mlock, SYS_munlock,
    SYS_membarrier, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_clone3,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall, SYS_execve, SYS_exit, SYS_exit_group,
    // Clocks, randomness and facts about the machine.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep,
    SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getrusage, SYS_uname, SYS_sysinfo,
    // Reading files.
    SYS_pread64, SYS_lseek, SYS_close, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs,
    SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd,
    SYS_ppoll,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER_FORMS: &[c_long] =
    &[SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_poll, SYS_time, SYS_arch_prctl];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[c_long] = &[];

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Each row has a call, and a test that makes it harmless: an argument, an operator and a value.
fn conditional() -> Vec<(c_long, u8, SeccompCmpOp, u64)> {
    let changing = (O_ACCMODE | O_CREAT | O_TRUNC) as u64;
    let thread = CLONE_THREAD as u64;
    let mut rows = vec![
        (SYS_openat, 2, MaskedEq(changing), 0),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1, MaskedEq(changing), 0),
        (SYS_mmap, 3, MaskedEq(MAP_SHARED as u64), 0),
        (SYS_clone, 0, MaskedEq(thread), thread),
        // `abort` signals its own process.
        (SYS_tgkill, 0, Eq, std::process::id().into()),
        (SYS_prlimit64, 0, Eq, 0),
        // A test that reads the terminal would wait for ever.
        (SYS_read, 0, Ne, 0),
    ];
    let mut allow = |call, argument, values: &[u64]| {
        rows.extend(values.iter().map(|&value| (call, argument, Eq, value)));
    };
    allow(SYS_write, 0, &[1, 2]);
    allow(SYS_writev, 0, &[1, 2]);
    let commands = [F_GETFD, F_SETFD, F_GETFL];
    allow(SYS_fcntl, 1, &commands.map(|command| command as u64));
    allow(SYS_ioctl, 1, &[TCGETS as _, TCGETS2 as _, TIOCGWINSZ as _]);
    let names = [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA];
    allow(SYS_prctl, 0, &names.map(|option| option as u64));
    rows
}

fn allowed() -> Result<Rules, BackendError> {
    let always = HARMLESS.iter().chain(OLDER_FORMS);
    let mut rules = Rules::from_iter(always.map(|&call| (call as _, Vec::new())));
    for (call, argument, operator, value) in conditional() {
        let test = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value)?;
        let rule = SeccompRule::new(vec![test])?;
        rules.entry(call as _).or_default().push(rule);
    }
    Ok(rules)
}

pub fn restrict(is_refusing: bool) -> Result<(), Box<dyn Error>> {
    use SeccompAction::{Allow, Errno, KillProcess};

    let otherwise = if is_refusing {
        Errno(EPERM as u32)
    } else {
        KillProcess
    };
    let machine = std::env::consts::ARCH.try_into()?;
    // A filter cannot read the flags of `clone3`. Told that it is missing, libc uses `clone`.
    let missing = Rules::from([(SYS_clone3 as _, Vec::new())]);
    for filter in [
        SeccompFilter::new(missing, Allow, Errno(ENOSYS as u32), machine)?,
        SeccompFilter::new(allowed()?, otherwise, Allow, machine)?,
    ] {
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    }
    Ok(())
}
