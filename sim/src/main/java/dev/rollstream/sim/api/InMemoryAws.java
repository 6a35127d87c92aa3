package dev.rollstream.sim.api;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.sim.asg.Query;
import dev.rollstream.sim.asg.QueryApi;
import dev.rollstream.sim.kube.LiveAccount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** The model's AWS account on a free loopback port, for the real SDK to call. */
public final class InMemoryAws implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final LiveAccount account;
    private final HttpServer server;

    public InMemoryAws(LiveAccount account) {
        this.account = account;
        try {
            server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on loopback for the simulated AWS", e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    public URI url() {
        return URI.create("http://" + LOOPBACK + ":" + server.getAddress().getPort());
    }

    /** They know this endpoint, made-up credentials, and nothing else. The caller closes them. */
    public AwsClients newClients() {
        return AwsClients.ofStandIn(url());
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Query query = Query.parse(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            QueryApi.Reply reply = account.ask(model -> QueryApi.answer(model, query));
            byte[] body = reply.xml().getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/xml");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
