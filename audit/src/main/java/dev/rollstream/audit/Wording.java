package dev.rollstream.audit;

import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.DeleteFetchPods;
import dev.rollstream.schemas.avro.FetchImages;
import dev.rollstream.schemas.avro.MarkOverflow;
import dev.rollstream.schemas.avro.NoticeTerms;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.SetAccepting;
import dev.rollstream.schemas.avro.SetNotices;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Commands, counts and lengths of time, in words. */
public final class Wording {
    private static final int MOST_NODES_NAMED = 3;

    private Wording() {}

    public static String of(CommandAction action) {
        OpenSet open = action.getOpenSet();
        ScaleSet scale = action.getScaleSet();
        SetRef configure = action.getConfigureSet();
        SetRef close = action.getCloseSet();
        RetireServers retire = action.getRetireServers();
        MarkOverflow mark = action.getMarkOverflow();
        SetAccepting admission = action.getSetAccepting();
        SetNotices notices = action.getSetNotices();
        FetchImages fetch = action.getFetchImages();
        DeleteFetchPods clear = action.getDeleteFetchPods();
        RolloutState status = action.getWriteStatus();
        Chore chore = action.getChore();
        if (open != null) {
            return "open a set for " + open.getRevision() + " with " + count(open.getReplicas(), "replica");
        } else if (scale != null) {
            return "scale " + scale.getName() + " to " + scale.getReplicas() + leaving(scale.getMustLeaveReady());
        } else if (configure != null) {
            return "copy the spec's settings to " + configure.getName();
        } else if (close != null) {
            return "close " + close.getName() + ", keeping its servers";
        } else if (retire != null) {
            return "retire " + (retire.getKeep() == 0 ? "the " : "all but " + retire.getKeep() + " of the ")
                    + of(retire.getGroup()) + " servers of " + retire.getRevision()
                    + leaving(retire.getMustLeaveReady())
                    + (retire.getReplaceIn() == null
                            ? ""
                            : ", and replace them in " + retire.getReplaceIn().getName());
        } else if (mark != null) {
            return "mark " + count(mark.getMarked(), "Allocated server") + " of " + mark.getRevision() + " as overflow";
        } else if (admission != null && admission.getDisplacedOnly()) {
            return "stop the held servers of " + admission.getRevision() + " on draining nodes accepting players"
                    + (admission.getHeldAccepting() == null ? "" : ", except " + admission.getHeldAccepting());
        } else if (admission != null && admission.getHeldAccepting() != null) {
            return (admission.getAccepting() ? "let " : "let only ")
                    + count(admission.getHeldAccepting(), "held server") + " of " + admission.getRevision()
                    + " accept players";
        } else if (admission != null) {
            return admission.getAccepting()
                    ? "let the servers of " + admission.getRevision() + " accept players again"
                    : "stop the held servers of " + admission.getRevision() + " accepting players";
        } else if (notices != null) {
            NoticeTerms terms = notices.getNotice();
            return terms == null
                    ? "take the notices off the open servers of " + notices.getRevision()
                    : "give the closed servers of " + notices.getRevision() + " the notice " + terms.getReason();
        } else if (fetch != null) {
            List<String> nodes = fetch.getNodes();
            return "fetch the images of " + fetch.getRevision() + " on "
                    + (nodes.size() <= MOST_NODES_NAMED ? String.join(", ", nodes) : count(nodes.size(), "node"));
        } else if (clear != null) {
            return "delete the fetch pods" + (clear.getExceptRelease() == null ? "" : " of earlier releases");
        } else if (status != null) {
            return "write the status " + status.getPhase();
        }
        return chore != null ? of(chore) : NodeWording.of(action).orElseGet(() -> byItsFields(action));
    }

    /** Such as 40ms, 4.2s, 3m05s or 2h10m. Two clocks can make a length negative, and it then counts as none. */
    public static String span(Instant from, Instant to) {
        Duration length = to.isAfter(from) ? Duration.between(from, to) : Duration.ZERO;
        if (length.toSeconds() == 0) {
            return length.toMillis() + "ms";
        } else if (length.toMinutes() == 0) {
            return length.toSeconds() + "." + length.toMillisPart() / 100 + "s";
        } else if (length.toHours() == 0) {
            return String.format(Locale.ROOT, "%dm%02ds", length.toMinutes(), length.toSecondsPart());
        }
        return String.format(Locale.ROOT, "%dh%02dm", length.toHours(), length.toMinutesPart());
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String of(Outcome outcome) {
        return words(outcome);
    }

    /** For an action that has no wording of its own. */
    private static String byItsFields(CommandAction action) {
        return action.getSchema().getFields().stream()
                .filter(field -> action.get(field.pos()) != null)
                .map(field -> field.name() + " " + action.get(field.pos()))
                .findFirst()
                .orElse(of(Chore.UNKNOWN));
    }

    private static String of(RetireGroup group) {
        return words(group).replace("ready", "Ready");
    }

    private static String of(Chore chore) {
        return switch (chore) {
            case CLAIM -> "put the finalizer on the rollout";
            case RELEASE -> "delete any stored templates, and take the finalizer off";
            case REPAIR_FINALIZERS -> "free servers that are stuck without a pod";
            case RESEND_SNAPSHOTS -> "ask ingest for the snapshots again";
            case UNKNOWN -> "an action that this version does not know";
        };
    }

    private static String words(Enum<?> symbol) {
        return symbol.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String leaving(int ready) {
        return ready == 0 ? "" : ", leaving the fleet " + ready + " Ready";
    }
}
