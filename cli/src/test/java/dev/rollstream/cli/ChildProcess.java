package dev.rollstream.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The command in a JVM of its own, for tests of signals and of all that reaches stderr. Closing it is kill -9. */
public final class ChildProcess implements AutoCloseable {
    private final Path log;
    private final Process process;

    public ChildProcess(Path directory, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Rollstream.class.getName()));
        command.addAll(List.of(arguments));
        log = Files.createTempFile(directory, "rollstream", ".log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // Java announces these on stderr.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("KUBECONFIG", directory.resolve("kubeconfig").toString());
        process = builder.start();
    }

    public List<String> output() throws IOException {
        return Files.readAllLines(log);
    }

    public void awaitOutput(String text) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(Files.readString(log)).contains(text));
    }

    public void terminate() {
        process.destroy();
    }

    public int exitStatus() throws InterruptedException {
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("it exits").isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
