package dev.rollstream.bench.cluster;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import dev.rollstream.bench.estate.BenchServer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Stands in front of the simulated API: it answers for servers and pods, and counts every write. */
final class ServerApi extends Filter {
    private static final Pattern PATH = Pattern.compile(".*/(?<plural>gameservers|pods)(?:/(?<name>[^/]+))?");
    private static final Duration HANG = Duration.ofSeconds(5);

    final ServerCollection servers = new ServerCollection("agones.dev/v1", "GameServer", "server.json");
    final ServerCollection pods = new ServerCollection("v1", "Pod", "pod.json");
    final AtomicLong writes = new AtomicLong();
    final AtomicLong failedWrites = new AtomicLong();
    final AtomicLong unsupportedWrites = new AtomicLong();

    /** Writes to objects whose names begin with this hang, and then fail. */
    volatile @Nullable String failing;

    private final Consumer<BenchServer> shutdowns;

    ServerApi(Consumer<BenchServer> shutdowns) {
        this.shutdowns = shutdowns;
    }

    @Override
    public void doFilter(HttpExchange exchange, Chain rest) throws IOException {
        String path = exchange.getRequestURI().getPath();
        boolean write = !exchange.getRequestMethod().equals("GET");
        // A Lease is renewed at rest too.
        writes.addAndGet(write && !path.contains("/leases") ? 1 : 0);
        boolean fails = write && failing != null && path.contains("/" + failing);
        Matcher parts = PATH.matcher(path);
        if (!parts.matches() && !fails) {
            rest.doFilter(exchange);
            return;
        }
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            if (fails) {
                failedWrites.incrementAndGet();
                Thread.sleep(HANG.toMillis());
                refuse(exchange, 500, "InternalError");
            } else if (write) {
                shutDown(exchange, parts.group("name"));
            } else {
                read(exchange, parts.group("plural").equals("pods") ? pods : servers, parts.group("name"));
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public String description() {
        return "servers and pods";
    }

    private void shutDown(HttpExchange exchange, String name) throws IOException {
        JsonNode patch = JsonMapper.shared().readTree(exchange.getRequestBody());
        if (!patch.at("/status/state").stringValue("").equals("Shutdown")) {
            unsupportedWrites.incrementAndGet();
            refuse(exchange, 405, "MethodNotAllowed");
            return;
        }
        Optional<BenchServer> changed =
                servers.shutDown(name, patch.at("/metadata/resourceVersion").asLong());
        if (changed.isEmpty()) {
            refuse(exchange, 409, "Conflict");
            return;
        }
        String json = servers.json(name).orElseThrow();
        shutdowns.accept(changed.get());
        reply(exchange, 200, json);
    }

    private static void read(HttpExchange exchange, ServerCollection collection, @Nullable String name)
            throws IOException, InterruptedException {
        if (name != null) {
            Optional<String> json = collection.json(name);
            if (json.isPresent()) {
                reply(exchange, 200, json.get());
            } else {
                refuse(exchange, 404, "NotFound");
            }
        } else if ("websocket".equalsIgnoreCase(exchange.getRequestHeaders().getFirst("Upgrade"))) {
            // This tells fabric8 to watch over plain HTTP.
            exchange.sendResponseHeaders(200, -1);
        } else {
            listOrWatch(exchange, collection, query(exchange));
        }
    }

    private static void listOrWatch(HttpExchange exchange, ServerCollection collection, Map<String, String> query)
            throws IOException, InterruptedException {
        // A field is selected only by the probe, which matches none.
        Predicate<BenchServer> selected = query.containsKey("fieldSelector")
                ? server -> false
                : collection.selectedBy(query.getOrDefault("labelSelector", ""));
        exchange.sendResponseHeaders(200, 0);
        try (Writer out =
                new BufferedWriter(new OutputStreamWriter(exchange.getResponseBody(), StandardCharsets.UTF_8))) {
            if (query.containsKey("watch")) {
                collection.watch(
                        selected,
                        Long.parseLong(query.getOrDefault("resourceVersion", "0")),
                        Duration.ofSeconds(Long.parseLong(query.getOrDefault("timeoutSeconds", "1800"))),
                        out);
            } else {
                collection.list(
                        selected, query.get("continue"), Integer.parseInt(query.getOrDefault("limit", "1000000")), out);
            }
        }
    }

    private static Map<String, String> query(HttpExchange exchange) {
        return Stream.of(Objects.toString(exchange.getRequestURI().getQuery(), "")
                        .split("&", -1))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2 && !pair[1].isEmpty())
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static void refuse(HttpExchange exchange, int code, String reason) throws IOException {
        reply(
                exchange,
                code,
                "{\"apiVersion\":\"v1\",\"kind\":\"Status\",\"code\":%s,\"reason\":\"%s\"}".formatted(code, reason));
    }

    private static void reply(HttpExchange exchange, int code, String json) throws IOException {
        byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(code, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
