package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenRenewalTest {
    private static final String KUBECONFIG = """
            current-context: one
            clusters: [{name: one, cluster: {server: "http://127.0.0.1:1"}}]
            users: [{name: one, user: {%s}}]
            contexts: [{name: one, context: {cluster: one, user: one}}]
            """;

    @TempDir
    Path folder;

    @Test
    void aTokenIsReadAgainOnceItIsOld() throws IOException {
        assertThat(sentAfterAnEdit("token: first")).containsExactly("Bearer second");
    }

    @Test
    void aKubeconfigWithNoTokenIsNotReadAgainBeforeARequest() throws IOException {
        assertThat(sentAfterAnEdit("")).isEmpty();
    }

    private List<String> sentAfterAnEdit(String user) throws IOException {
        Path file = Files.writeString(folder.resolve("kubeconfig"), KUBECONFIG.formatted(user));
        var renewal = new TokenRenewal(Config.fromKubeconfig(null, file.toFile()), Instant.EPOCH);
        Files.writeString(file, KUBECONFIG.formatted("token: second"));
        var request = new StandardHttpRequest.Builder().uri("http://127.0.0.1:1");
        renewal.before(request, request.build(), null);
        return request.build().headers("Authorization");
    }
}
