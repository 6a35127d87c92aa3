package dev.rollstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs ./rollstream through a symlink, in a checkout with a space in its path, with stand-ins for Maven and Java. */
@Timeout(60)
class LauncherTest {
    @TempDir
    Path directory;

    private Path checkout;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = directory.toRealPath().resolve("my checkout");
        Files.createDirectories(checkout.resolve("cli/src/main/dist/bin"));
        Files.createDirectories(checkout.resolve("examples"));
        for (String source : List.of("pom.xml", "cli/pom.xml", "cli/src/main/A.java")) {
            Files.createFile(checkout.resolve(source));
        }
        for (String script : List.of("rollstream", "cli/src/main/dist/bin/rollstream")) {
            Files.copy(Path.of("..", script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/rollstream"));
        program("java", "printf '%s\\n' \"$@\"");
        program("javac", "");
        program("mvn", "echo chatter; echo built >> builds; sleep 1");
    }

    @Test
    void buildsOnceForTwoAtOnceAndPassesArgumentsOnAsTheyAre() throws Exception {
        Process first = launch();
        var second = finish(launch("status", "a b", "*"));

        assertThat(finish(first).status()).isZero();
        assertThat(second.out())
                .doesNotContain("chatter")
                .endsWith(
                        "-Dx=1",
                        "-Dy=*",
                        "-cp",
                        "%1$s/lib/*:%1$s/libs/*:%1$s/classpath/*".formatted(checkout.resolve("target/app")),
                        Rollstream.class.getName(),
                        "status",
                        "a b",
                        "*");
        assertThat(finish(launch()).err()).isEmpty();
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void buildsAgainWhenASourceIsDeletedEvenAfterABuildThatWasKilled() throws Exception {
        var earlier = finish(launch());
        assertThat(earlier.status()).isZero();
        FileTime longAgo = FileTime.from(Instant.EPOCH);
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, longAgo);
            }
        }
        Process dead = new ProcessBuilder("true").start().onExit().get();
        Files.createSymbolicLink(checkout.resolve("target/app.lock"), Path.of(Long.toString(dead.pid())));

        Files.delete(checkout.resolve("cli/src/main/A.java"));

        assertThat(finish(launch()).status()).isZero();
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void aCommandStartsFromTheArchiveOfClassesWithItsJarsInOrderAndAServiceDoesNot() throws Exception {
        assertThat(finish(launch()).status()).isZero();
        Path lib = Files.createDirectories(checkout.resolve("target/app/lib"));
        for (String file : List.of("b.jar", "classes.jsa", "a.jar", "B.jar")) {
            Files.createFile(lib.resolve(file));
        }

        assertThat(finish(launch("status")).out())
                .containsSequence(
                        "-XX:SharedArchiveFile=" + lib.resolve("classes.jsa"),
                        "-cp",
                        "%1$s/B.jar:%1$s/a.jar:%1$s/b.jar".formatted(lib));
        assertThat(finish(launch("actuator")).out()).noneMatch(argument -> argument.contains("classes.jsa"));
    }

    @Test
    void showsAFailedBuildAndRunsNothing() throws Exception {
        program("mvn", "echo 'A.java: broken'; exit 1");

        var failed = finish(launch());

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).endsWith("A.java: broken", "rollstream: the build failed");
    }

    @Test
    void saysInOneLineThatTheJdkIsMissing() throws Exception {
        Files.delete(directory.resolve("bin/javac"));
        assertThat(finish(launch()).err()).singleElement().asString().contains("install a JDK");

        Files.delete(directory.resolve("bin/java"));
        assertThat(finish(launch()).err()).singleElement().asString().contains("cannot find", "install a JDK");
    }

    private void program(String name, String script) throws IOException {
        Path file = Files.createDirectories(directory.resolve("bin")).resolve(name);
        assertThat(Files.writeString(file, "#!/bin/sh\n" + script + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }

    private Process launch(String... arguments) throws IOException {
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of(directory.resolve("link").toString()), Stream.of(arguments))
                        .toList());
        builder.environment().put("JAVA_HOME", directory.toString());
        builder.environment().put("JAVA_OPTS", "-Dx=1 -Dy=*");
        builder.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private static Invocation finish(Process process) throws Exception {
        List<String> out = process.inputReader(UTF_8).lines().toList();
        List<String> err = process.errorReader(UTF_8).lines().toList();
        return new Invocation(process.waitFor(), out, err);
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds")).size();
    }
}
