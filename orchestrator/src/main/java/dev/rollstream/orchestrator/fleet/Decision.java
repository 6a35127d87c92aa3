package dev.rollstream.orchestrator.fleet;

import java.util.List;

/**
 * What came of {@link Decider#decide}.
 *
 * @param wakeAt when to decide again if nothing happens before, or {@link Timeline#NEVER}
 */
public record Decision(Summary next, List<Instruction> instructions, News news, long wakeAt) {
    /** What the outside is to learn. */
    public enum News {
        NONE,
        /** The next summary has a newly published status. */
        STATUS,
        /** The rollout is no more. */
        TOMBSTONE,
        /** Nothing has been heard of it for so long that all that is stored about it can go. */
        FORGET
    }
}
