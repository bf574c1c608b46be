"""The memory limits that Linux's control groups set, as in a container or a SLURM job."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

PROCESS = Path("/proc/self")


def memory_limits() -> Iterator[int]:
    """Yield the limit in bytes of this process's group and of each above it. Only Linux has any."""
    groups: dict[str, PurePosixPath] = {}
    for line in _lines(PROCESS / "cgroup"):
        _, controllers, path = line.split(":", 2)
        groups |= dict.fromkeys(controllers.split(","), PurePosixPath(path))
    for line in _lines(PROCESS / "mountinfo"):
        # See proc_pid_mountinfo(5). A container's mount shows only the groups below `root`.
        fields = line.split(" ")
        (root, mount), (kind, _, options) = fields[3:5], fields[-3:]
        if kind == "cgroup2":
            group, name = groups.get(""), "memory.max"
        elif kind == "cgroup" and "memory" in options.split(","):
            group, name = groups.get("memory"), "memory.limit_in_bytes"
        else:
            continue
        if group and group.is_relative_to(root) and ".." not in group.parts:
            own = group.relative_to(root)
            for folder in (own, *own.parents):
                # With no limit, version 2 says "max" and version 1 gives a huge number.
                yield from map(int, filter(str.isdigit, _lines(Path(mount, folder, name))))


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return []
    return [line for line in text.split("\n") if line]
