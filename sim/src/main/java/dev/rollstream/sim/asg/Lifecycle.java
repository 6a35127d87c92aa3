package dev.rollstream.sim.asg;

/** An instance's LifecycleState. */
public enum Lifecycle {
    WARMED("Warmed:Running"),
    PENDING("Pending"),
    IN_SERVICE("InService"),
    ENTERING_STANDBY("EnteringStandby"),
    STANDBY("Standby"),
    TERMINATING("Terminating");

    private final String word;

    Lifecycle(String word) {
        this.word = word;
    }

    /** As AWS writes it. */
    public String word() {
        return word;
    }

    /** Whether it counts toward desired capacity. */
    public boolean serving() {
        return this == PENDING || this == IN_SERVICE;
    }

    public boolean aside() {
        return this == ENTERING_STANDBY || this == STANDBY;
    }
}
