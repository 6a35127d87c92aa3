package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.SetAccepting;
import dev.rollstream.schemas.avro.SetNotices;
import dev.rollstream.schemas.avro.SlotCount;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Opens a revision's servers to players, or closes its held ones, by the accepting label and the notice beside it. */
record AcceptingLabeler(FleetClient fleet) {

    /** The overflow marks cannot be taken back, and may turn players away already. The emptiest are the soonest to end. */
    private static final Comparator<CachedServer> CLOSING_ORDER = Comparator.comparing(
                    (CachedServer server) -> !server.state().getOverflowMarked())
            .thenComparingLong(AcceptingLabeler::players)
            .thenComparing(CachedServer::name);

    ApplyResult set(SetAccepting order, Instant now) {
        boolean accepting = order.getAccepting();
        List<CachedServer> wrong = pick(order).limit(FleetClient.MOST_WRITES).toList();
        String servers = "of " + order.getRevision();
        String label = accepting ? " as accepting players" : " as not accepting players";
        if (wrong.isEmpty()) {
            return ApplyResult.unchanged("found no server " + servers + " to label" + label);
        }
        return ApplyResult.ofBatch(
                write(wrong, was -> accepting ? was.opened() : was.closed(order.getNotice(), now)),
                "label",
                "labelled",
                "server",
                servers + label);
    }

    ApplyResult setNotices(SetNotices order, Instant now) {
        UnaryOperator<Admission> mend = was -> was.accepting() ? was.opened() : was.closed(order.getNotice(), now);
        List<CachedServer> wrong = fleet.cache()
                .census()
                .of(order.getRevision())
                .filter(AcceptingLabeler::followsItsLabel)
                .filter(server -> !mend.apply(Admission.of(server)).equals(Admission.of(server)))
                .limit(FleetClient.MOST_WRITES)
                .toList();
        String servers = "of " + order.getRevision();
        return wrong.isEmpty()
                ? ApplyResult.unchanged("found no server " + servers + " with a wrong notice")
                : ApplyResult.ofBatch(write(wrong, mend), "set the notice of", "set the notice of", "server", servers);
    }

    /** A closed server that is Ready again is about to be retired, and one on a draining node is the drain's to tell. */
    private static boolean followsItsLabel(CachedServer server) {
        boolean open = server.state().getAccepting();
        return server.isReady()
                ? open
                : (server.isHeld() || server.isBooting()) && (open || server.isClosedToPlayers());
    }

    private List<WriteResult<CachedServer>> write(List<CachedServer> servers, UnaryOperator<Admission> change) {
        return fleet.writeServers(
                servers,
                (key, batch) -> fleet.cluster().mark(key, batch, server -> {
                    Admission was = Admission.of(server);
                    return change.apply(was).marksAfter(was);
                }));
    }

    private Stream<CachedServer> pick(SetAccepting order) {
        List<CachedServer> servers =
                fleet.cache().census().of(order.getRevision()).toList();
        List<CachedServer> open = servers.stream()
                .filter(server -> server.state().getAccepting() && server.isHeld())
                .filter(server -> !order.getDisplacedOnly() || server.state().getDisplaced())
                .toList();
        Integer wanted = order.getHeldAccepting();
        if (!order.getAccepting()) {
            return open.stream()
                    .sorted(Comparator.comparing(
                                    (CachedServer server) -> !server.state().getDisplaced())
                            .thenComparing(CLOSING_ORDER))
                    .limit(Math.max(0, open.size() - Objects.requireNonNullElse(wanted, 0)));
        }
        Stream<CachedServer> closed = servers.stream().filter(CachedServer::isClosedToPlayers);
        return wanted == null
                ? closed.filter(server -> server.isHeld() || server.isBooting() || server.isReady())
                        .sorted(CLOSING_ORDER)
                : closed.filter(server -> server.isHeld())
                        .sorted(CLOSING_ORDER.reversed())
                        .limit(Math.max(0, wanted - open.size()));
    }

    private static long players(CachedServer server) {
        return server.state().getSlots().values().stream()
                .mapToLong(SlotCount::getCount)
                .sum();
    }
}
