package dev.rollstream.audit;

import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.ObjectChange;
import dev.rollstream.schemas.avro.ReplaceInSet;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.SetRef;
import dev.rollstream.schemas.avro.SetState;
import java.util.Objects;

/** Tells the changes of sets that commands asked for from those that the lifeline, or someone else, made. */
final class SetChanges {
    /** With {@code asked}, a command explains it. */
    record Told(String text, boolean asked) {}

    private static final int REMEMBERED_REQUESTS = 256;
    private static final String UNASKED = ", which no command asked for";

    private final Recent<Command> requests = new Recent<>(REMEMBERED_REQUESTS);

    /** By a set's uid, the most replicas that retirements have let it grow to since it last shrank. */
    private final Recent<Integer> replacingUpTo = new Recent<>(REMEMBERED_REQUESTS);

    void note(Command command) {
        RetireServers retire = command.getAction().getRetireServers();
        ReplaceInSet replaceIn = retire == null ? null : retire.getReplaceIn();
        ScaleSet scale = command.getAction().getScaleSet();
        SetRef close = command.getAction().getCloseSet();
        if (scale != null) {
            requests.put(scale.getUid() + "=" + scale.getReplicas(), command);
        } else if (close != null) {
            requests.put(close.getUid(), command);
        } else if (replaceIn != null) {
            replacingUpTo.put(
                    replaceIn.getUid(), Math.max(replaceIn.getToReplicas(), replacingUpTo(replaceIn.getUid())));
        }
    }

    Told tell(ObjectChange change) {
        KnownObject before = change.getBefore();
        KnownObject after = change.getAfter();
        SetState was = before == null ? null : before.getState().getSet();
        SetState is = after == null ? null : after.getState().getSet();
        String name = change.getName();
        if (before == null || was == null) {
            return new Told(
                    name + " appeared" + (is == null ? "" : " with " + Wording.count(is.getReplicas(), "replica")),
                    true);
        } else if (!was.getClosing() && (is == null || is.getClosing())) {
            boolean asked = requests.get(before.getUid()) != null;
            return new Told(name + (asked ? " was closed" : " was deleted" + UNASKED), asked);
        } else if (is == null) {
            return new Told(name + " is gone", true);
        } else if (is.getReplicas() != was.getReplicas()) {
            // A request that has been answered by a later generation explains nothing more.
            Command request = requests.get(before.getUid() + "=" + is.getReplicas());
            ScaleSet scale = request == null ? null : request.getAction().getScaleSet();
            if (is.getReplicas() < was.getReplicas()) {
                replacingUpTo.put(before.getUid(), -1);
            }
            boolean asked = (scale != null && scale.getGeneration() >= was.getGeneration())
                    || is.getReplicas() <= replacingUpTo(before.getUid());
            return new Told(
                    name + " was scaled from " + was.getReplicas() + " to " + is.getReplicas() + (asked ? "" : UNASKED),
                    asked);
        }
        return new Told(name + " was changed", true);
    }

    private int replacingUpTo(String uid) {
        return Objects.requireNonNullElse(replacingUpTo.get(uid), -1);
    }
}
