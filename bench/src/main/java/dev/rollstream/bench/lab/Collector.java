package dev.rollstream.bench.lab;

import java.util.List;
import java.util.Set;

/** The garbage collector of a program, with the launcher's flags for it. */
public enum Collector {
    SERIAL,
    G1;

    /** What the launcher gives this command. */
    public static Collector of(String command) {
        return Set.of("ingest", "orchestrator", "actuator").contains(command) ? G1 : SERIAL;
    }

    List<String> flags() {
        return switch (this) {
            // Otherwise three full collections in four leave dead objects, which a heap histogram counts.
            case SERIAL -> List.of("-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1");
            case G1 ->
                List.of(
                        "-XX:+UseG1GC",
                        "-XX:MaxGCPauseMillis=60",
                        "-XX:-G1UseAdaptiveIHOP",
                        "-XX:InitiatingHeapOccupancyPercent=70",
                        "-XX:MarkSweepDeadRatio=0");
        };
    }
}
