package dev.rollstream.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves another server under a path, as an Ingress does that strips a prefix. Its own errors are HTML. */
final class PathProxy implements AutoCloseable {
    private static final String PREFIX = "/ops/rollstream";

    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Loopback upstream;

    PathProxy(Loopback upstream) throws IOException {
        this.upstream = upstream;
        server.setExecutor(threads);
        server.createContext(PREFIX, this::forward);
        server.start();
    }

    /** It has no trailing slash. */
    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + PREFIX;
    }

    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            String rest = exchange.getRequestURI().toString().substring(PREFIX.length());
            HttpResponse<String> answer;
            try {
                answer = upstream.get(rest.startsWith("/") ? rest : "/" + rest);
            } catch (IOException | InterruptedException e) {
                send(exchange, 502, "<h1>Bad Gateway</h1>");
                return;
            }
            for (String header : List.of("Content-Type", "Content-Security-Policy", "Cache-Control")) {
                exchange.getResponseHeaders().put(header, answer.headers().allValues(header));
            }
            send(exchange, answer.statusCode(), answer.body());
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
