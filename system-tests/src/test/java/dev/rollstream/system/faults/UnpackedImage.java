package dev.rollstream.system.faults;

import dev.rollstream.cli.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An image's layers, laid over each other in a directory. This machine's shell and Java stand in for its base. */
final class UnpackedImage {
    final Path root;
    final JsonNode config;

    /** Every entry of every layer, as {@code tar -tv} prints it. */
    final List<String> listing = new ArrayList<>();

    /** {@code archive} is what {@code docker load} takes. */
    UnpackedImage(Path archive, Path directory) throws IOException {
        root = Files.createDirectories(directory.resolve("root"));
        var tar = new Tool("tar", directory, directory.resolve("kubeconfig"));
        tar.run("-xf", archive.toString(), "-C", directory.toString());
        JsonNode manifest =
                JsonMapper.shared().readTree(directory.resolve("manifest.json")).path(0);
        config = JsonMapper.shared()
                .readTree(directory.resolve(manifest.path("Config").asString()))
                .path("config");
        for (JsonNode layer : manifest.path("Layers")) {
            String file = directory.resolve(layer.asString()).toString();
            listing.addAll(tar.run("-tvf", file, "--numeric-owner").lines().toList());
            tar.run("-xf", file, "-C", root.toString(), "--no-same-owner");
        }
    }

    Path resolve(String path) {
        return root.resolve(path.substring(1));
    }

    /** Its entry point, in its working directory. It knows no cluster but that of the kubeconfig in {@code home}. */
    ProcessBuilder run(Path home, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                config.path("Entrypoint").valueStream().map(JsonNode::asString).toList());
        command.set(0, resolve(command.get(0)).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = ChildProcess.builder(home, List.of())
                .command(command)
                .directory(resolve(config.path("WorkingDir").asString()).toFile());
        builder.environment().remove("CLASSPATH");
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", "-Xmx320m -XX:TieredStopAtLevel=1"));
        return builder;
    }
}
