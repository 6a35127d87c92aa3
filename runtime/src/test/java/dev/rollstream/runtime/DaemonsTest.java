package dev.rollstream.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DaemonsTest {
    /** A JVM of its own, since other tests' clients would be stopped too. It ends once its client's threads have. */
    static final class WithAClient {
        private WithAClient() {}

        public static void main(String[] arguments) throws InterruptedException {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            HttpClient client = HttpClient.newHttpClient();
            Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
            started.removeIf(
                    thread -> before.contains(thread) || !thread.getName().startsWith("HttpClient"));

            Daemons.stopHttpClients();

            try {
                for (Thread thread : started) {
                    thread.join();
                }
            } finally {
                Reference.reachabilityFence(client);
            }
            System.exit(started.isEmpty() ? 1 : 0);
        }
    }

    @Test
    void anHttpClientsThreadEndsThoughTheClientIsStillHeld() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), WithAClient.class.getName())
                .start();
        try {
            assertThat(process.waitFor(30, TimeUnit.SECONDS)).as("has ended").isTrue();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
