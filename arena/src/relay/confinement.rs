//! The limits of a sandbox that bubblewrap does not set. The relay takes them on itself, and its program inherits them.

use std::{env, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, apply_filter_all_threads};

use crate::agent::sandbox::{BUILD_BYTES, THREADS};

const OPEN_FILES: u64 = 1024;

/// They fail as if the kernel lacked them, which programs know how to do without.
const REFUSED_CALLS: &[libc::c_long] = &[
    // These keep memory that shows in no process.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_io_uring_setup,
    // These reach into other processes, such as bubblewrap's.
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    // These reach parts of the kernel that namespaces do not divide.
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
];

pub(super) fn apply() -> io::Result<()> {
    // The arena ends an agent that passes `THREADS`. This holds it until then.
    lower(Resource::Nproc, THREADS + 32)?;
    lower(Resource::Nofile, OPEN_FILES)?;
    lower(Resource::Core, 0)?;
    refuse(REFUSED_CALLS, libc::ENOSYS)
}

/// A build may write to the disk, where its folder's size is only looked at now and then.
pub(super) fn apply_to_a_build() -> io::Result<()> {
    lower(Resource::Fsize, BUILD_BYTES)?;
    // It would take any amount of room at once.
    refuse(&[libc::SYS_fallocate], libc::EOPNOTSUPP)?;
    apply()
}

fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.unwrap_or(most).min(most));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

fn refuse(calls: &[libc::c_long], error: libc::c_int) -> io::Result<()> {
    let filter = || -> Result<_, seccompiler::Error> {
        let calls = calls.iter().map(|&call| (call, Vec::new())).collect();
        let refusal = SeccompAction::Errno(error.cast_unsigned());
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?;
        apply_filter_all_threads(&BpfProgram::try_from(filter)?)
    };
    filter().map_err(io::Error::other)
}
