package dev.rollstream.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A process that can be killed and started again, on the same ports and data. It logs to target/faults. */
final class Program {
    static final ConditionFactory WAIT = Awaitility.await()
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(250))
            .atMost(Duration.ofMinutes(3));

    private final String name;
    private final ProcessBuilder builder;
    private final Callable<Boolean> ready;
    private final Path log;
    private volatile Process process;

    /** {@code ready} may throw for as long as it is not. */
    Program(String name, ProcessBuilder builder, Callable<Boolean> ready) throws IOException {
        this.name = name;
        this.ready = ready;
        log = Files.createDirectories(Path.of("target/faults")).resolve(name + ".log");
        Files.deleteIfExists(log);
        this.builder = builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        // Nothing may outlive a test run that is interrupted.
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    Path log() {
        return log;
    }

    String name() {
        return name;
    }

    boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Unless it is running. */
    void launch() {
        if (!isRunning()) {
            announce("starting");
            try {
                process = builder.start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Launches it, and waits until it is ready. */
    void start() {
        launch();
        WAIT.alias(name + " gets ready; see " + log.toAbsolutePath())
                .failFast(name + " has exited; see " + log.toAbsolutePath(), () -> !isRunning() && !ranOutOfPatience())
                .ignoreExceptions()
                .until(() -> {
                    if (!isRunning() && ranOutOfPatience()) {
                        launch();
                    }
                    return ready.call();
                });
    }

    /** A starting service gives Kafka and the cluster a few seconds to answer, which a busy machine can exceed. */
    private boolean ranOutOfPatience() throws IOException {
        List<String> lines = Files.readAllLines(log);
        return !lines.isEmpty()
                && lines.get(lines.size() - 1)
                        .matches("(rollstream: |.*\"ERROR\").*(does not answer|cannot be reached).*");
    }

    /** SIGKILL. */
    void kill() {
        if (isRunning()) {
            announce("killing");
            process.destroyForcibly().onExit().join();
        }
    }

    /** SIGTERM. */
    void stop() {
        announce("stopping");
        process.destroy();
        WAIT.untilAsserted(() -> assertThat(isRunning()).as("%s runs", name).isFalse());
    }

    /** SIGSTOP. Its connections stay open and silent, as those of a machine that has lost its power do. */
    void freeze() {
        signal("freezing", "STOP");
    }

    /** SIGCONT. */
    void thaw() {
        signal("thawing", "CONT");
    }

    private void signal(String deed, String signal) {
        announce(deed);
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -%s %s".formatted(signal, process.pid())).start();
            assertThat(kill.onExit().join().exitValue())
                    .as("the status of kill")
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void announce(String deed) {
        System.out.println(Instant.now() + " " + deed + " " + name);
    }
}
