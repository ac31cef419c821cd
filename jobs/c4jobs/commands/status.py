from c4jobs.build_options import Folder
from c4jobs.build_report import table_by_ply, title
from c4jobs.progress import format_duration, format_rate


def status(folder: Folder) -> None:
    """Show how far a build or a proof is.

    For a build that is the rate and the time left, and for a proof what is settled and the line at work. It works
    while they run, and after they have stopped.

    Example: c4book status outputs/depth-10-wdl
    """
    from c4book.builds import status as reading
    from c4book.proving.reader import holds_proof
    from c4book.proving.summary import proof_status
    from c4jobs.proof_report import proof_text

    if holds_proof(folder):
        print(proof_text(proof_status(folder)))
        return
    found = reading.status(folder)
    if found.stage is None:
        state = "finished"
    elif found.running:
        state = f'running, in the stage "{found.stage}"'
    else:
        state = f'stopped in the stage "{found.stage}". Run the same `c4book build` to resume'
    print(f"{title(found.identity)}: {state}.\n")
    if found.plies:
        print(
            table_by_ply(["stored", "positions"], ((ply, *counts) for ply, counts in found.plies.items())), "", sep="\n"
        )
    if found.stage == "prove":
        stored, total = found.plies[found.identity.depth]
        print(f"Proved:  {stored / max(total, 1):.1%} of ply {found.identity.depth}")
    if found.rate and found.seconds_left is not None:
        print(f"Rate:    {format_rate(found.rate)}, at which {format_duration(found.seconds_left)} are left")
    if found.stage and found.idle_seconds is not None:
        print(f"Newest:  a shard written {format_duration(found.idle_seconds)} ago")
    seconds, search = sum(run.seconds for run in found.runs), sum(run.search_seconds for run in found.runs)
    runs = f"{len(found.runs)} run{'s' * (len(found.runs) != 1)}"
    print(f"Time:    {format_duration(seconds)} in {runs}, with {format_duration(search)} of search in all threads")
