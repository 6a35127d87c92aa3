package dev.rollstream.bench.cluster;

import dev.rollstream.bench.estate.BenchServer;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.schemas.avro.ServerPhase;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All GameServers, or all pods: lists in pages, and watches. Thread-safe. */
final class ServerCollection {
    private record Stored(BenchServer server, long version) {}

    private record Event(String type, Stored object) {}

    private record Listing(List<Stored> objects, long version) {}

    private static final int HISTORY = 200_000;
    private static final long BOOKMARK_MILLIS = 5_000;

    private final String apiVersion;
    private final String kind;
    private final JsonTemplate stencil;
    private final Map<String, Stored> objects = new LinkedHashMap<>();
    private final TreeMap<Long, Event> history = new TreeMap<>();
    private final Map<String, Listing> nextPages = new ConcurrentHashMap<>();
    private long version = 1;

    ServerCollection(String apiVersion, String kind, String stencil) {
        this.apiVersion = apiVersion;
        this.kind = kind;
        this.stencil = new JsonTemplate(stencil);
    }

    synchronized void put(BenchServer server) {
        var stored = new Stored(server, ++version);
        note(objects.put(server.name(), stored) == null ? "ADDED" : "MODIFIED", stored);
    }

    synchronized void remove(BenchServer server) {
        objects.remove(server.name());
        note("DELETED", new Stored(server, ++version));
    }

    synchronized Optional<String> json(String name) {
        return Optional.ofNullable(objects.get(name)).map(this::json);
    }

    /** Empty unless the server is there at this version. */
    synchronized Optional<BenchServer> shutDown(String name, long expectedVersion) {
        Optional<BenchServer> changed = Optional.ofNullable(objects.get(name))
                .filter(stored -> stored.version() == expectedVersion)
                .map(stored -> stored.server().in(ServerPhase.SHUTDOWN));
        changed.ifPresent(this::put);
        return changed;
    }

    Predicate<BenchServer> selectedBy(String labelSelector) {
        return stencil.selectedBy(labelSelector);
    }

    void list(Predicate<BenchServer> selected, @Nullable String token, int limit, Writer out) throws IOException {
        Listing rest = token == null ? listing(selected) : Objects.requireNonNull(nextPages.get(token));
        int size = Math.min(limit, rest.objects().size());
        String next = size == rest.objects().size() ? "" : UUID.randomUUID().toString();
        if (token != null) {
            nextPages.remove(token);
        }
        if (!next.isEmpty()) {
            nextPages.put(
                    next,
                    new Listing(rest.objects().subList(size, rest.objects().size()), rest.version()));
        }
        out.write(
                "{\"apiVersion\":\"%s\",\"kind\":\"%sList\",\"metadata\":{\"resourceVersion\":\"%s\",\"continue\":\"%s\"},\"items\":["
                        .formatted(apiVersion, kind, rest.version(), next));
        for (int item = 0; item < size; item++) {
            out.write(item == 0 ? "" : ",");
            out.write(json(rest.objects().get(item)));
        }
        out.write("]}");
    }

    void watch(Predicate<BenchServer> selected, long from, Duration timeout, Writer out)
            throws IOException, InterruptedException {
        long seen = from;
        long deadline = System.currentTimeMillis() + timeout.toMillis();
        for (long left = timeout.toMillis(); left > 0; left = deadline - System.currentTimeMillis()) {
            out.flush();
            List<Event> events = eventsAfter(seen, Math.min(left, BOOKMARK_MILLIS));
            for (Event event : events) {
                if (selected.test(event.object().server())) {
                    out.write("{\"type\":\"" + event.type() + "\",\"object\":" + json(event.object()) + "}\n");
                }
                seen = event.object().version();
            }
            if (events.isEmpty()) {
                out.write(
                        "{\"type\":\"BOOKMARK\",\"object\":{\"apiVersion\":\"%s\",\"kind\":\"%s\",\"metadata\":{\"resourceVersion\":\"%s\"}}}\n"
                                .formatted(apiVersion, kind, seen));
            }
        }
    }

    private synchronized Listing listing(Predicate<BenchServer> selected) {
        return new Listing(
                objects.values().stream()
                        .filter(stored -> selected.test(stored.server()))
                        .toList(),
                version);
    }

    private synchronized List<Event> eventsAfter(long seen, long patienceMillis) throws InterruptedException {
        long deadline = System.currentTimeMillis() + patienceMillis;
        for (long left = patienceMillis; version == seen && left > 0; left = deadline - System.currentTimeMillis()) {
            wait(left);
        }
        Checks.require(version - seen <= HISTORY, "a watch has fallen too far behind");
        return List.copyOf(history.tailMap(seen, false).values());
    }

    private void note(String type, Stored object) {
        history.put(version, new Event(type, object));
        history.remove(version - HISTORY);
        notifyAll();
    }

    private String json(Stored stored) {
        return stencil.fill(stored.server(), stored.version());
    }
}
