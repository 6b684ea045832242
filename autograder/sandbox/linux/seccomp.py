"""The allow-list of system calls, which forbids all that a file policy does not cover."""

import contextlib
import ctypes
import errno
import fcntl
import os
import struct
import tempfile
import termios

import pyseccomp

from autograder.sandbox.linux import libc

_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_AS_A_TREE = 2  # which the kernel loads, and runs, faster than a list
# Enough to compute, use threads and handle files. Nothing here starts a program, makes a socket,
# signals a process or changes a file's metadata.
_SYSTEM_CALLS = """
    access alarm arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2
    dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait exit exit_group faccessat faccessat2
    fchdir fdatasync fstat fstatfs fsync ftruncate futex getcpu getcwd getdents64 getegid geteuid
    getgid getitimer getpgrp getpid getppid getrandom getrlimit getrusage gettid gettimeofday
    getuid lseek lstat madvise mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat
    pause pipe pipe2 poll ppoll pread64 pselect6 pwrite64 read readlink readlinkat readv rename
    renameat renameat2 restart_syscall rmdir rseq rt_sigaction rt_sigprocmask rt_sigreturn
    sched_getaffinity sched_yield select sendfile set_robust_list setitimer sigaltstack stat
    statfs statx sysinfo time times umask uname unlink unlinkat write writev
"""


class SystemCallFilter:
    """The allow-list, compiled once so that each runner has only to load it."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile() as file:
            _rules().export_bpf(file)
            file.seek(0)
            program = file.read()
        self._length = len(program) // _INSTRUCTION_BYTES
        self._program = ctypes.create_string_buffer(program)

    def load(self) -> None:
        """Put this process under the filter, for good."""
        libc.forbid_new_privileges()
        header = struct.pack("HP", self._length, ctypes.addressof(self._program))
        libc.call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)


def _rules() -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # libseccomp before 2.5
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)

    def allow(name: str, argument: int, mask: int, value: int) -> None:
        condition = pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)
        rules.add_rule(pyseccomp.ALLOW, name, condition)

    for name in _SYSTEM_CALLS.split():
        rules.add_rule(pyseccomp.ALLOW, name)
    allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags are out of seccomp's sight
    allow("prlimit64", 2, 2**64 - 1, 0)  # reading limits, not raising them
    # LLVM's and Intel's OpenMP, which come with MKL, abort if they cannot place their own threads.
    allow("sched_setaffinity", 0, 2**32 - 1, 0)
    for name, flags in [("open", 1), ("openat", 2)]:
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        allow(name, flags, os.O_TRUNC, 0)
        allow(name, flags, os.O_ACCMODE, os.O_WRONLY)
        allow(name, flags, os.O_ACCMODE, os.O_RDWR)
    for command in (
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETLK,  # SQLite locks its files
        fcntl.F_SETLK,
    ):
        allow("fcntl", 1, 2**32 - 1, command)
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", 1, 2**32 - 1, command)
    return rules
