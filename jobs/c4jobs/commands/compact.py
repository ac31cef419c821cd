from c4jobs.build_options import JobFolder
from c4jobs.build_report import print_built
from c4jobs.progress import progress_display


def compact(folder: JobFolder) -> None:
    """Write a build's book anew from its Parquet files.

    Example: c4book compact outputs/depth-10-wdl
    """
    from c4book.builds import compaction

    with progress_display() as progress:
        built = compaction.compact(folder, progress)
    print_built(built)
