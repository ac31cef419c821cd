"""What can be wrong with a build's folder."""

from c4solver import C4Error, InputError


class NotABuildError(InputError):
    """A folder holds no build that this version can read."""


class OtherBuildError(InputError):
    """A folder holds another build, or files of someone else's where the build's would go."""


class BuildRunningError(C4Error):
    """Another process is writing to the folder."""


class DamagedBuildError(C4Error):
    """A file of a build does not match its checksum."""


class UnfinishedBuildError(C4Error):
    """A build lacks files that are needed."""


class StorageError(C4Error):
    """A file could not be read or written."""


class StorageAwayError(StorageError):
    """S3 is out of reach or of service, which may pass."""
