package dev.rollstream.cli.manifest;

import dev.rollstream.runtime.SetupException;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads manifests as kubectl does: YAML documents or JSON values, each an object or a List of them. */
public final class ManifestFiles {
    static final String STANDARD_INPUT = "-";
    static final int LARGEST = 16 << 20;

    /** JSON is not left to the YAML parser, which refuses tabs, and one value straight after another. */
    private static final Pattern JSON = Pattern.compile("\\s*\\{\\s*\"");

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(YamlReader.DEEPEST)
                            .maxTokenCount(2L * YamlReader.MOST_NODES)
                            .build())
                    .build())
            .build();

    private ManifestFiles() {}

    static List<Manifest> read(String file) {
        return manifests(sourceOf(file), documents(file));
    }

    /** Those that are not empty. */
    static List<JsonNode> documents(String file) {
        boolean piped = file.equals(STANDARD_INPUT);
        String source = sourceOf(file);
        try (InputStream in = piped ? System.in : new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new SetupException(source + " is larger than " + (LARGEST >> 20) + " MiB: split it");
            }
            var text = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return documents(source, text.toString());
        } catch (CharacterCodingException e) {
            throw new SetupException(source + " is not Unicode text: save it as UTF-8", e);
        } catch (IOException e) {
            throw new SetupException("cannot read " + e.getMessage(), e);
        }
    }

    public static List<Manifest> parse(String source, String text) {
        return manifests(source, documents(source, text));
    }

    static List<Manifest> manifests(String source, List<JsonNode> documents) {
        return documents.stream().flatMap(document -> objects(source, document)).toList();
    }

    private static String sourceOf(String file) {
        return file.equals(STANDARD_INPUT) ? "standard input" : file;
    }

    private static List<JsonNode> documents(String source, String text) {
        // Files that were joined keep their byte-order marks.
        String joined = text.replaceAll("(?md)^\\x{feff}", "");
        try {
            List<JsonNode> documents = JSON.matcher(joined).lookingAt()
                    ? MAPPER.readerFor(JsonNode.class)
                            .<JsonNode>readValues(joined)
                            .readAll()
                    : new YamlReader(joined).documents();
            return documents.stream().filter(document -> !document.isNull()).toList();
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            throw new SetupException(source + ", line " + line + ": " + e.getProblem(), e);
        } catch (YamlEngineException e) {
            throw new SetupException(source + " is not YAML: " + e.getMessage(), e);
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
            throw new SetupException(source + line + ": " + e.getOriginalMessage(), e);
        }
    }

    private static Stream<Manifest> objects(String source, JsonNode document) {
        String kind = document.path("kind").stringValue("");
        if (!(document instanceof ObjectNode object)
                || kind.isEmpty()
                || !document.path("apiVersion").isString()) {
            throw new SetupException(source + " has a document that is not a manifest: it needs apiVersion and kind");
        }
        if (!kind.endsWith("List") || !object.has("items")) {
            return Stream.of(new Manifest(source, object));
        }
        if (!object.path("items").isArray() && object.hasNonNull("items")) {
            throw new SetupException(source + " has a " + kind + " whose items are not a list");
        }
        return object.path("items").valueStream().flatMap(item -> {
            // The items of a FleetList need not say what they are.
            if (item instanceof ObjectNode fields && !item.has("kind") && !item.has("apiVersion")) {
                fields.put("kind", kind.replaceFirst("List$", "")).set("apiVersion", object.path("apiVersion"));
            }
            return objects(source, item);
        });
    }
}
