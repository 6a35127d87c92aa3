package dev.rollstream.kubernetes;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.ServerPhase;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A GameServer of any fleet or none, as a NodeRollout sees it.
 *
 * @param fleet the name of its fleet, or else of its set, or else its own
 * @param managed whether it is a FleetRollout's, which retires its own
 * @param node empty while it is Starting, even though its pod may have a node already
 * @param since when it was last allocated, or else created
 * @param fit what {@link NodeFit#parse} takes
 */
public record HostedServer(
        String namespace,
        String name,
        String fleet,
        boolean managed,
        String node,
        ServerPhase phase,
        Instant since,
        String fit,
        DrainMarks marks) {

    public static HostedServer of(GameServer server) {
        ObjectMeta meta = server.getMetadata();
        return new HostedServer(
                Objects.requireNonNullElse(meta.getNamespace(), "").intern(),
                meta.getName(),
                Stream.of(Marks.FLEET, Marks.SET)
                        .map(label -> Marks.label(server, label))
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(meta.getName()),
                !Marks.label(server, Marks.ROLLOUT).isEmpty(),
                server.nodeName().intern(),
                Reductions.phase(server),
                Reductions.time(Marks.annotation(server, Marks.LAST_ALLOCATED))
                        .or(() -> Reductions.time(Objects.requireNonNullElse(meta.getCreationTimestamp(), "")))
                        .orElse(Instant.EPOCH)
                        .truncatedTo(ChronoUnit.SECONDS),
                NodeFit.textOf(server),
                DrainMarks.of(server));
    }

    /** As {@link DrainTerms} names it. */
    public String qualifiedFleet() {
        return namespace + "/" + fleet;
    }

    public boolean held() {
        return phase == ServerPhase.ALLOCATED || phase == ServerPhase.RESERVED;
    }

    public boolean live() {
        return held() || phase == ServerPhase.STARTING || phase == ServerPhase.BOOTING || phase == ServerPhase.READY;
    }

    /** Whether a drain on these terms leaves it in service for now. */
    public boolean staysUnder(DrainTerms terms) {
        return live()
                && (terms.getStranded().contains(qualifiedFleet())
                        || (!held() && terms.getDeferred().contains(qualifiedFleet())));
    }

    /**
     * The marks that it should have while this rollout drains its node. A FleetRollout closes its own held servers, since
     * it alone knows when their players have room elsewhere.
     */
    public DrainMarks marksUnder(RolloutKey rollout, DrainTerms terms) {
        String key = rollout.toString();
        if (!live()) {
            return marks;
        } else if (!held()) {
            return staysUnder(terms) ? marksWithout(rollout) : marks.displaced(key, false);
        }
        return (staysUnder(terms) ? marks.notDisplaced(key, managed) : marks.displaced(key, !managed))
                .notified(key, terms.getCloseBy());
    }

    /** The marks that it should have once this rollout no longer drains its node. */
    public DrainMarks marksWithout(RolloutKey rollout) {
        return marks.notDisplaced(rollout.toString(), managed).notNotified(rollout.toString());
    }

    public boolean lacksMarksUnder(RolloutKey rollout, DrainTerms terms) {
        return !marksUnder(rollout, terms).equals(marks);
    }

    /** Whether it is live, and this rollout's drain has marked it. */
    public boolean hasMarkOf(RolloutKey rollout) {
        return live() && marks.areOf(rollout.toString());
    }
}
