package dev.rollstream.actuator.fleet;

import java.util.HexFormat;

/** Names for what the actuator creates. Every actuator picks the same ones. */
public final class ObjectNames {
    /** Agones puts a set's name in a label. */
    private static final int LONGEST = 63;

    private ObjectNames() {}

    public static String set(String rollout, String revision, int number) {
        return fit(rollout, "-" + revision + "-" + number);
    }

    /** A Fleet has no ControllerRevisions, but a StatefulSet or DaemonSet of the same name has. */
    public static String template(String rollout, String revision) {
        return fit(rollout, "-rollstream-" + revision);
    }

    /** A name that is cut keeps a hash of the whole, so that long names with the same beginning stay apart. */
    private static String fit(String rollout, String suffix) {
        if (rollout.length() + suffix.length() <= LONGEST) {
            return rollout + suffix;
        }
        String tail = "-" + HexFormat.of().toHexDigits(rollout.hashCode()) + suffix;
        return rollout.substring(0, Math.max(1, LONGEST - tail.length())).replace('.', '-') + tail;
    }
}
