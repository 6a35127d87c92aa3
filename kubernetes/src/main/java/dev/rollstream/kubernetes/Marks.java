package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The labels, annotations and finalizers that rollstream writes or looks for. */
public final class Marks {
    /** Label on sets, servers, pods and ControllerRevisions: the name of their FleetRollout. */
    public static final String ROLLOUT = "rollstream.dev/rollout";
    /** Label beside {@link #ROLLOUT}: the hash of the template. */
    public static final String REVISION = "rollstream.dev/revision";
    /** Label on sets, which Agones copies to their servers, and which allocations select by. */
    public static final String FLEET = "agones.dev/fleet";
    /** Label that Agones puts on a server: the name of the set that started it. */
    public static final String SET = "agones.dev/gameserverset";
    /** Annotation that Agones writes on a server at each allocation: when that was. */
    public static final String LAST_ALLOCATED = "agones.dev/last-allocated";

    /** Annotation on a set: the hash of the settings that it was last given. */
    public static final String SETTINGS = "rollstream.dev/settings";
    /** Annotation, with the value "true", on a server that rollstream gave the allocationOverflow marks. */
    public static final String OVERFLOW = "rollstream.dev/overflow";
    /** Annotation on a server whose node is draining: the key of the NodeRollout that drains it. */
    public static final String DISPLACED = "rollstream.dev/displaced-by";
    /** Annotation beside a NodeDrain notice: the key of the NodeRollout that gave it. */
    public static final String NOTIFIED_BY = "rollstream.dev/notified-by";
    /** Annotation on a native Fleet's server whose {@link #ACCEPTING} label was true until a drain closed it. */
    public static final String WAS_ACCEPTING = "rollstream.dev/was-accepting";

    /** Label on a server: "true", or "false" on a held one whose node is draining or whose revision no longer serves. */
    public static final String ACCEPTING = "rollstream.dev/accepting";
    /** Annotation on a held server that should wind down: NodeDrain, Release or Rollback. */
    public static final String CLOSING_REASON = "rollstream.dev/closing-reason";

    /** Annotation beside {@link #CLOSING_REASON}: when its match should be over, in RFC 3339. */
    public static final String CLOSE_BY = "rollstream.dev/close-by";

    /** Label on a fetch pod: the name of its FleetRollout. It lacks {@link #ROLLOUT}, which selects the game's pods. */
    public static final String FETCH_FOR = "rollstream.dev/fetch-for";

    /** Label on a fetch pod: when its release began, in milliseconds since the epoch. */
    public static final String RELEASE_STARTED_AT = "rollstream.dev/release-started-at";

    /** Finalizer on a FleetRollout, a NodeRollout or a set. */
    public static final String CLEANUP = "rollstream.dev/cleanup";
    /** Agones' finalizer on a server, under its present name and its former one. */
    public static final Set<String> AGONES_FINALIZERS = Set.of("agones.dev/controller", "agones.dev");

    private Marks() {}

    /** Empty when the object has no such label. Interned, since a cache keeps the same one for each of a fleet's objects. */
    public static String label(HasMetadata object, String name) {
        return valueOf(object.getMetadata().getLabels(), name).intern();
    }

    /** Empty when the object has no such annotation. */
    public static String annotation(HasMetadata object, String name) {
        return valueOf(object.getMetadata().getAnnotations(), name);
    }

    private static String valueOf(@Nullable Map<String, String> marks, String name) {
        String value = marks == null ? null : marks.get(name);
        return value == null ? "" : value;
    }
}
