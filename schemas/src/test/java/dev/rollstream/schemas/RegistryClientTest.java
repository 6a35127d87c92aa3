package dev.rollstream.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryClientTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private RegistryClient client;
    private volatile int status;
    private volatile String answer;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            requests.add(String.join(
                    " ",
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        client = new RegistryClient(URI.create(
                "http://me:se%40cret@127.0.0.1:" + server.getAddress().getPort() + "/apis/ccompat/v7/"));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aClientThatCannotSetUpTlsSaysWhy() throws Exception {
        var broken = new RegistryClient(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()),
                Optional.of(SSLContext.getInstance("TLS")));

        assertThatThrownBy(() -> broken.find(1))
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("not initialized", "javax.net.ssl");
    }

    @Test
    void setsTheLevelThenRegistersUnderTheBasePathWithBasicAuth() {
        answer(200, "{\"id\":4,\"schema\":\"\\\"int\\\"\"}");

        assertThat(client.register("t-value", Schema.create(Schema.Type.INT))).isEqualTo(4);
        assertThat(requests)
                .containsExactly(
                        "GET /apis/ccompat/v7/subjects/t-value/versions/latest Basic bWU6c2VAY3JldA== ",
                        "PUT /apis/ccompat/v7/config/t-value Basic bWU6c2VAY3JldA== {\"compatibility\":\"FULL_TRANSITIVE\"}",
                        "POST /apis/ccompat/v7/subjects/t-value/versions Basic bWU6c2VAY3JldA== {\"schema\":\"\\\"int\\\"\"}");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 404, 405, 422})
    void registersWhereTheLevelMayNotBeSet(int refusal) {
        answer(200, "{\"id\":4,\"schema\":\"\\\"int\\\"\"}");
        refuse("config", refusal);

        assertThat(client.register("t-value", Schema.create(Schema.Type.INT))).isEqualTo(4);
    }

    @Test
    void aUserWhoMayOnlyReadFindsTheSchemaThatOthersRegistered() {
        answer(200, "{\"id\":4,\"schema\":\"\\\"int\\\"\"}");
        refuse("config", 403);
        refuse("subjects/t-value/versions", 403);

        assertThat(client.register("t-value", Schema.create(Schema.Type.INT))).isEqualTo(4);
        assertThat(requests).last().asString().startsWith("POST /apis/ccompat/v7/subjects/t-value ");
    }

    @Test
    void writesNothingToASubjectOfAnotherType() {
        answer(200, "{\"id\":4,\"schemaType\":\"PROTOBUF\",\"schema\":\"message M {}\"}");

        assertThatThrownBy(() -> client.register("t-value", Schema.create(Schema.Type.INT)))
                .hasMessageContaining("t-value");
        assertThat(requests).singleElement().asString().startsWith("GET ");
    }

    /** Refuses writes to the path. */
    private void refuse(String path, int refusal) {
        server.createContext("/apis/ccompat/v7/" + path, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(exchange.getRequestMethod().equals("GET") ? status : refusal, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
            }
        });
    }

    @Test
    void believesOnlyARegistryThatAnIdIsUnknown() {
        answer(404, "{\"error_code\":40403}");
        assertThat(client.find(1)).isEmpty();

        answer(404, "<html>no route</html>");
        assertThatThrownBy(() -> client.find(1)).isInstanceOf(RegistryException.class);
    }

    @Test
    void findsNoAvroSchemaBehindAProtobufId() {
        answer(200, "{\"schemaType\":\"PROTOBUF\",\"schema\":\"message M {}\"}");

        assertThat(client.find(1)).isEmpty();
    }

    @Test
    void keepsThePasswordOutOfItsErrors() {
        answer(401, "{\"error_code\":401,\"message\":\"Unauthorized\"}");
        assertThatThrownBy(() -> client.find(1))
                .hasMessageContaining("401: Unauthorized")
                .hasMessageNotContaining("cret");

        server.stop(0);
        assertThatThrownBy(() -> client.find(1))
                .hasMessageContaining("cannot reach")
                .hasMessageNotContaining("cret");
    }

    @Test
    void isAskedAboutAnUnknownIdOnlyNowAndThenAndAboutAKnownOneOnce() {
        var now = new AtomicReference<>(Instant.EPOCH);
        var cached = new CachedSchemas(client, now::get);
        answer(404, "{\"error_code\":40403}");
        assertThat(cached.find(1)).isEmpty();

        answer(200, "{\"schema\":\"\\\"int\\\"\"}");
        assertThat(cached.find(1)).isEmpty();
        now.set(Instant.EPOCH.plusSeconds(11));
        assertThat(cached.find(1)).isPresent();
        assertThat(cached.find(1)).isPresent();

        assertThat(requests).hasSize(2);
    }

    private void answer(int nextStatus, String nextAnswer) {
        status = nextStatus;
        answer = nextAnswer;
    }
}
