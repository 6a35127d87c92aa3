package dev.rollstream.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HealthServerTest {
    private final List<String> reasons = new CopyOnWriteArrayList<>();
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HealthServer server =
            HealthServer.start(new InetSocketAddress("127.0.0.1", 0), () -> reasons, meters);

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void isHealthyButNotReadyWhileThereAreReasons() throws Exception {
        assertThat(call("GET", "/readyz")).isEqualTo("200 ok\n");

        reasons.addAll(List.of("ingest: listing", "actuator: no Kafka"));

        assertThat(call("GET", "/readyz")).isEqualTo("503 ingest: listing\nactuator: no Kafka\n");
        assertThat(call("HEAD", "/readyz")).isEqualTo("503 ");
        assertThat(call("GET", "/healthz")).isEqualTo("200 ok\n");
        assertThat(call("GET", "/healthz/?verbose")).isEqualTo("200 ok\n");
    }

    @Test
    void showsDeadLettersAmongTheMetrics() throws Exception {
        new DeadLetters("ingest", meters).of("pod-events", 0, 1, null, "no value");

        assertThat(call("GET", "/metrics")).contains("rollstream_dead_letters_total{topic=\"pod-events\"} 1.0");
    }

    @Test
    void servesNothingElse() throws Exception {
        assertThat(call("POST", "/healthz")).startsWith("405");
        assertThat(call("GET", "/healthzz")).startsWith("404");
    }

    @Test
    void servesGivenPagesReadOnlyAndUnderAPolicyThatAllowsNothingFromElsewhere() throws Exception {
        server.serve(address -> Optional.of(new Page(200, "text/html", "page " + address)));
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/"));
        var response = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.discarding());

        assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'; script-src 'self';")
                .doesNotContain("unsafe");
        assertThat(call("GET", "/a?b")).isEqualTo("200 page /a?b");
        assertThat(call("GET", "/healthz")).isEqualTo("200 ok\n");
        assertThat(call("DELETE", "/a")).startsWith("405");
    }

    @Test
    void saysWhatToDoAboutATakenPort() {
        assertThatThrownBy(
                        () -> HealthServer.start(new InetSocketAddress("127.0.0.1", server.port()), List::of, meters))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(":" + server.port(), "--http-port");
    }

    private String call(String method, String path) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        var response = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
