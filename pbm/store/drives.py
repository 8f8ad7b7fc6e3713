"""Whether a folder is on a network drive, where SQLite's write-ahead log does not work."""

import re
import subprocess
from pathlib import Path, PurePath

_NETWORK_TYPES = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|9p|ceph|(?:web)?dav\w*|(?:fuse\.)?(?:sshfs|rclone|gvfs.*|glusterfs)"
)
# Linux writes "server:/x on /mnt/x type nfs4 (rw)", and macOS "//server/x on /Volumes/x (smbfs, nodev)".
_MOUNT = re.compile(r"^.+? on (/.*?) (?:type (\S+) \(|\((\w+)[,)])", re.MULTILINE)


def is_on_network_drive(folder: Path) -> bool:
    # On Windows this turns a mapped drive's letter into \\server\share.
    path = folder.resolve()
    if path.drive:
        return path.drive.startswith("\\\\")
    return _NETWORK_TYPES.fullmatch(_type_of(path, _mounts())) is not None


def _mounts() -> str:
    try:
        return subprocess.run(
            ["mount"], capture_output=True, text=True, errors="replace", timeout=10, check=False
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _type_of(path: PurePath, mounts: str) -> str:
    types = {point: linux or macos for point, linux, macos in _MOUNT.findall(mounts)}
    return next((str(types[str(folder)]) for folder in (path, *path.parents) if str(folder) in types), "")
