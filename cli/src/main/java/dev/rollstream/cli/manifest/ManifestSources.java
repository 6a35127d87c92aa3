package dev.rollstream.cli.manifest;

import dev.rollstream.runtime.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Reads the files and directories that a command was given, each file once. */
public final class ManifestSources {
    private static final String MANIFEST_NAME = "(?is).*\\.(ya?ml|json)";

    @Option(
            names = {"-R", "--recursive"},
            description = "Also read the directories within a directory, except hidden ones.")
    private boolean recursive;

    private final Set<Path> seen = new HashSet<>();

    /** With no input, it reads standard input. {@code notes} hears of whatever a directory had that was left out. */
    public List<Manifest> read(List<String> inputs, Consumer<String> notes) {
        List<Manifest> manifests = new ArrayList<>();
        for (String input : inputs.isEmpty()
                ? List.of(ManifestFiles.STANDARD_INPUT)
                : inputs.stream().distinct().toList()) {
            boolean piped = input.equals(ManifestFiles.STANDARD_INPUT);
            if (!piped && new File(input).isDirectory()) {
                addDirectory(Path.of(input), manifests, notes);
            } else if (piped || isNew(Path.of(input))) {
                manifests.addAll(ManifestFiles.read(input));
            }
        }
        return manifests;
    }

    private void addDirectory(Path directory, List<Manifest> manifests, Consumer<String> notes) {
        for (Path entry : isNew(directory) ? entriesOf(directory) : List.<Path>of()) {
            if (Files.isDirectory(entry) && recursive) {
                addDirectory(entry, manifests, notes);
            } else if (Files.isDirectory(entry)) {
                notes.accept(entry + " is a directory, and is left out without --recursive");
            } else if (entry.toString().matches(MANIFEST_NAME) && isNew(entry)) {
                List<JsonNode> documents = ManifestFiles.documents(entry.toString());
                if (documents.isEmpty() || documents.stream().anyMatch(ManifestSources::isForACluster)) {
                    manifests.addAll(ManifestFiles.manifests(entry.toString(), documents));
                } else {
                    notes.accept(entry + " has nothing for a cluster, and is left out");
                }
            }
        }
    }

    /** Helm's values and Kustomize's own files lie beside manifests. One that lacks only its kind or its version is a mistake. */
    private static boolean isForACluster(JsonNode document) {
        return (document.has("kind") || document.has("apiVersion"))
                && !document.path("apiVersion").stringValue("").startsWith("kustomize.config.k8s.io/");
    }

    private static List<Path> entriesOf(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new SetupException("cannot list the directory " + directory + ": check its permissions", e);
        }
    }

    private boolean isNew(Path path) {
        try {
            return seen.add(path.toRealPath());
        } catch (IOException aPipeOrMissing) {
            return true;
        }
    }
}
