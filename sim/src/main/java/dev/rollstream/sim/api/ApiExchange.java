package dev.rollstream.sim.api;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Answers one request. */
final class ApiExchange {
    private static final Pattern RESOURCE = Pattern.compile(
            "/apis?/(?<version>(?:[^/]+/)?v1)(?:/namespaces/(?<namespace>[^/]+))?/(?<plural>[a-z]+)(?:/(?<name>[^/]+)(?:/(?<part>[a-z]+))?)?");
    private static final String WHO_AM_I = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
    private static final int LARGEST_BODY = 3 << 20;

    private final ObjectStorage storage;
    private Registry registry;
    private final HttpExchange exchange;
    private final Map<String, String> query = new HashMap<>();

    ApiExchange(ObjectStorage storage, Registry registry, HttpExchange exchange) {
        this.storage = storage;
        this.registry = registry;
        this.exchange = exchange;
    }

    void answer() throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            try {
                route();
            } catch (StatusException refusal) {
                reply(refusal.code, refusal.toStatus());
            } catch (JacksonException | IllegalArgumentException unreadable) {
                reply(
                        400,
                        StatusException.badRequest("the request cannot be read: " + unreadable.getMessage())
                                .toStatus());
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void route() throws IOException, InterruptedException {
        String path = exchange.getRequestURI().getPath().replaceFirst("/$", "");
        if (path.equals(WHO_AM_I) && exchange.getRequestMethod().equals("POST")) {
            ObjectNode review = Patches.asObject(body());
            review.withObject("/status/userInfo").put("username", InMemoryApi.USER);
            reply(201, review);
            return;
        }
        Matcher parts = RESOURCE.matcher(path);
        if (!parts.matches()) {
            reply(200, Discovery.at(path));
            return;
        }
        readQuery();
        ServedKind kind = Stream.of(ServedKind.values())
                .filter(served ->
                        served.apiVersion.equals(parts.group("version")) && served.plural.equals(parts.group("plural")))
                .findFirst()
                .orElseThrow(() -> StatusException.notFound(path));
        var address = new Address(
                kind, Objects.toString(parts.group("namespace"), ""), Objects.toString(parts.group("name"), ""));
        String part = parts.group("part");
        String method = exchange.getRequestMethod();
        if (address.name().isEmpty()) {
            collection(method, address);
        } else if (part == null) {
            reply(
                    200,
                    method.equals("DELETE")
                            ? registry.delete(address, body())
                            : object(method, address, registry::update));
        } else if (part.equals("status") && kind.hasStatusSubresource) {
            reply(200, object(method, address, registry::updateStatus));
        } else if (part.equals("binding") && kind == ServedKind.POD && method.equals("POST")) {
            registry.bind(address, body());
            reply(201, StatusException.success());
        } else if (part.equals("eviction") && kind == ServedKind.POD && method.equals("POST")) {
            // No PodDisruptionBudgets are served, so none forbids it.
            registry.delete(address, body().path("deleteOptions"));
            reply(201, StatusException.success());
        } else {
            throw StatusException.notFound(path);
        }
    }

    private void collection(String method, Address address) throws IOException, InterruptedException {
        ServedKind kind = address.kind();
        if (method.equals("POST") && kind.namespaced() != address.namespace().isEmpty()) {
            reply(201, registry.create(kind, address.namespace(), Patches.asObject(body())));
            return;
        }
        if (!method.equals("GET")) {
            throw notAllowed(method);
        }
        Predicate<JsonNode> selected =
                Selectors.of(address.namespace(), parameter("labelSelector", ""), parameter("fieldSelector", ""));
        if (parameter("watch", "").equals("true")) {
            watch(kind, selected);
            return;
        }
        ObjectStorage.Snapshot snapshot = storage.list(kind);
        ObjectNode list = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", kind.apiVersion)
                .put("kind", kind.title + "List");
        list.putObject("metadata").put("resourceVersion", Long.toString(snapshot.version()));
        list.putArray("items")
                .addAll(snapshot.objects().stream().filter(selected).toList());
        reply(200, list);
    }

    private void watch(ServedKind kind, Predicate<JsonNode> selected) throws IOException, InterruptedException {
        if ("websocket".equalsIgnoreCase(exchange.getRequestHeaders().getFirst("Upgrade"))) {
            // A 200 in place of the upgrade tells fabric8 to watch over plain HTTP.
            exchange.sendResponseHeaders(200, -1);
            return;
        }
        long from = Long.parseLong(parameter("resourceVersion", "0"));
        Duration timeout = Duration.ofSeconds(Integer.parseInt(parameter("timeoutSeconds", "1800")));
        exchange.sendResponseHeaders(200, 0);
        new WatchStream(storage, kind, selected, exchange.getResponseBody())
                .run(from, timeout, parameter("allowWatchBookmarks", "").equals("true"));
    }

    private ObjectNode object(
            String method, Address address, BiFunction<Address, UnaryOperator<ObjectNode>, ObjectNode> update)
            throws IOException {
        return switch (method) {
            case "GET" -> registry.get(address);
            case "PATCH" ->
                update.apply(
                        address,
                        Patches.of(
                                Objects.toString(exchange.getRequestHeaders().getFirst("Content-Type"), ""), body()));
            case "PUT" -> {
                ObjectNode given = Patches.asObject(body());
                if (address.kind().custom() && !given.path("metadata").has("resourceVersion")) {
                    throw StatusException.invalid("metadata.resourceVersion must be specified for an update");
                }
                yield update.apply(address, object -> given);
            }
            default -> throw notAllowed(method);
        };
    }

    private void readQuery() {
        for (String pair :
                Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2 && !sides[1].isEmpty()) {
                query.put(sides[0], URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
            }
        }
        if (query.containsKey("dryRun")) {
            registry = registry.forDryRuns();
        }
    }

    private String parameter(String name, String otherwise) {
        return query.getOrDefault(name, otherwise);
    }

    private JsonNode body() throws IOException {
        byte[] bytes = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
        if (bytes.length > LARGEST_BODY) {
            throw new StatusException(413, "RequestEntityTooLarge", "the limit is " + LARGEST_BODY + " bytes");
        }
        return JsonMapper.shared().readTree(bytes);
    }

    private void reply(int code, JsonNode body) throws IOException {
        byte[] bytes = JsonMapper.shared().writeValueAsBytes(body);
        exchange.sendResponseHeaders(code, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    private static StatusException notAllowed(String method) {
        return new StatusException(405, "MethodNotAllowed", method + " is not served here");
    }
}
