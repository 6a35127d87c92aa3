package dev.rollstream.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Answers /healthz, /readyz and /metrics. It changes nothing. */
public final class HealthServer implements AutoCloseable {
    public static final int DEFAULT_PORT = 8470;

    private static final String PLAIN_TEXT = "text/plain; charset=utf-8";
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Supplier<List<String>> whyNotReady;
    private final PrometheusMeterRegistry meters;

    private HealthServer(HttpServer server, Supplier<List<String>> whyNotReady, PrometheusMeterRegistry meters) {
        this.server = server;
        this.whyNotReady = whyNotReady;
        this.meters = meters;
    }

    /**
     * Listens at once.
     *
     * @throws SetupException when the address is taken, or is not this machine's
     */
    public static HealthServer start(
            InetSocketAddress address, Supplier<List<String>> whyNotReady, PrometheusMeterRegistry meters) {
        try {
            var health = new HealthServer(HttpServer.create(address, 0), whyNotReady, meters);
            health.server.setExecutor(health.threads);
            health.server.createContext("/", health::answer);
            health.server.start();
            return health;
        } catch (IOException e) {
            throw new SetupException(
                    "cannot listen on %s:%d (%s): stop what uses it, or change --http-port or --http-address"
                            .formatted(address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, 405, PLAIN_TEXT, "this server is read-only\n");
                return;
            }
            switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> send(exchange, 200, PLAIN_TEXT, "ok\n");
                case "/readyz" -> sendReadiness(exchange, whyNotReady.get());
                case "/metrics" -> send(exchange, 200, PROMETHEUS_TEXT, meters.scrape());
                default -> send(exchange, 404, PLAIN_TEXT, "try /healthz, /readyz or /metrics\n");
            }
        }
    }

    private static void sendReadiness(HttpExchange exchange, List<String> reasons) throws IOException {
        if (reasons.isEmpty()) {
            send(exchange, 200, PLAIN_TEXT, "ok\n");
        } else {
            send(exchange, 503, PLAIN_TEXT, String.join("\n", reasons) + "\n");
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
