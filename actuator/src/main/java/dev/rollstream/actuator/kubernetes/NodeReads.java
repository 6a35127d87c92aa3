package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.node.ReadException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Live reads for node rollouts. An instance may be terminated on their word, so nothing unsure passes for absent. */
record NodeReads(LiveObjects objects) {
    private static final int PAGE = 500;
    private static final int FORBIDDEN = 403;

    <T> Optional<T> one(String path, Class<T> type) {
        return found(objects.api().send(Request.get(path))).map(json -> objects.convert(json, type));
    }

    /** Less those that are gone. */
    <T> List<T> each(List<String> paths, Class<T> type) {
        return objects.api().sendAll(paths.stream().map(Request::get).toList()).stream()
                .flatMap(reply -> found(reply).stream())
                .map(json -> objects.convert(json, type))
                .toList();
    }

    /** All pages are of one moment. Each is reduced as it comes. {@code selector} is empty or starts with "&amp;". */
    <T, R> List<R> list(String collection, String selector, Class<T> type, Function<T, R> reduction) {
        List<R> all = new ArrayList<>();
        String next = "";
        do {
            Reply reply = objects.api()
                    .send(Request.get(collection + "?limit=" + PAGE + selector
                            + (next.isEmpty() ? "" : "&continue=" + Paths.encode(next))));
            if (!reply.succeeded() || !reply.body().has("items")) {
                throw unreadable(reply);
            }
            reply.body().path("items").forEach(json -> all.add(reduction.apply(objects.convert(json, type))));
            next = reply.body().at("/metadata/continue").stringValue("");
        } while (!next.isEmpty());
        return all;
    }

    static String withLabel(String name, String value) {
        return "&labelSelector=" + Paths.encode(name + "=" + value);
    }

    static String onNode(String node) {
        return "&fieldSelector=" + Paths.encode("spec.nodeName=" + node);
    }

    private static Optional<JsonNode> found(Reply reply) {
        if (reply.succeeded()) {
            return Optional.of(reply.body());
        }
        if (reply.notFound() && reply.body().path("reason").stringValue("").equals("NotFound")) {
            return Optional.empty();
        }
        throw unreadable(reply);
    }

    private static ReadException unreadable(Reply reply) {
        return reply.code() == FORBIDDEN
                ? ReadException.rejected(reply.failure())
                : ReadException.failed(reply.failure());
    }
}
