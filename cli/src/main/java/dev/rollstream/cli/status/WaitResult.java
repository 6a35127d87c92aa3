package dev.rollstream.cli.status;

/** How a wait ends. */
enum WaitResult {
    RELEASED(0, "released"),
    STABLE(0, "stable"),
    RESTORED(0, "restored"),
    ROLLED_BACK(3, "rolled-back"),
    /** The release is lost, and the wait goes on while its servers are replaced. */
    ROLLING_BACK(3, "rolled-back"),
    /** Agones does not take the template, or rollstream the spec, so only an edit can bring the release about. */
    REFUSED(3, "refused"),
    UNDO_FAILED(3, "undo-failed"),
    /** As a wait's last word, it has timed out. */
    PENDING(4, "timed-out"),
    SUPERSEDED(5, "superseded");

    final int exitStatus;
    final String label;

    WaitResult(int exitStatus, String label) {
        this.exitStatus = exitStatus;
        this.label = label;
    }

    boolean endsTheWait() {
        return this != PENDING && this != ROLLING_BACK;
    }
}
