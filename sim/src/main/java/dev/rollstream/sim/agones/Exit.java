package dev.rollstream.sim.agones;

/** How a game stops when nobody has asked it to. */
public enum Exit {
    /** Its pod turns Succeeded, and then Agones moves the server to Shutdown. */
    CODE_ZERO,
    /** Its pod turns Failed, and then the server Unhealthy. */
    ERROR_CODE,
    /** The same, and its pod says that it was killed for its use of memory. */
    OUT_OF_MEMORY,
    /** The server turns Unhealthy while its pod still runs. */
    FAILED_HEALTH_CHECK,
    /** It calls SDK.Shutdown(), so the server turns Shutdown while its pod still runs. */
    SDK_SHUTDOWN
}
