package dev.rollstream.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Answers /healthz, /readyz and /metrics, and any pages that it is given. It changes nothing. */
public final class HealthServer implements AutoCloseable {
    public static final int DEFAULT_PORT = 8470;

    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4";
    /** Trusted Types with no policy make the browser refuse every string that a script would turn into markup. */
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'%s; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Supplier<List<String>> whyNotReady;
    private final PrometheusMeterRegistry meters;
    private volatile Function<URI, Optional<Page>> pages = address -> Optional.empty();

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

    /** Answers the other addresses from now on. */
    public void serve(Function<URI, Optional<Page>> more) {
        pages = more;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                send(exchange, pageAt(exchange.getRequestURI()));
            } else {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, Page.plain(405, "this server is read-only"));
            }
        }
    }

    private Page pageAt(URI address) {
        return switch (Page.pathOf(address)) {
            case "/healthz" -> Page.plain(200, "ok");
            case "/readyz" -> readiness(whyNotReady.get());
            case "/metrics" -> new Page(200, PROMETHEUS_TEXT, meters.scrape());
            default -> pages.apply(address).orElse(Page.plain(404, "try /healthz, /readyz or /metrics"));
        };
    }

    private static Page readiness(List<String> reasons) {
        return reasons.isEmpty() ? Page.plain(200, "ok") : Page.plain(503, String.join("\n", reasons));
    }

    private static void send(HttpExchange exchange, Page page) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD")
                ? new byte[0]
                : page.text().getBytes(UTF_8);
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", page.type() + "; charset=utf-8");
        headers.set("X-Content-Type-Options", "nosniff");
        String hashes = page.inlineScripts().stream().map(HealthServer::hashOf).collect(Collectors.joining());
        headers.set("Content-Security-Policy", CONTENT_POLICY.formatted(hashes));
        headers.set("Cache-Control", "no-store");
        exchange.sendResponseHeaders(page.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    private static String hashOf(String script) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
            return " 'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
        } catch (NoSuchAlgorithmException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
