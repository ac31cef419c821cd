from c4jobs.build_options import JobFolder
from c4jobs.build_report import print_status


def status(folder: JobFolder) -> None:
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
    else:
        print_status(reading.status(folder))
