package dev.rollstream.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds from the parser's events the JSON that kubectl would send. A fault is a {@link ComposerException}. */
final class YamlReader {
    static final int DEEPEST = 100;

    /** Aliases count as what they stand for, so that a few lines cannot ask for gigabytes. */
    private static final long MOST_CHARACTERS = 2L * ManifestFiles.LARGEST;

    /** Keys count too. One takes up to 100 bytes of heap, and as few as two in the file. */
    static final int MOST_NODES = 1_000_000;

    /** The reader copies what it has in hand at each refill, which a long scalar makes dear. */
    private static final int BUFFER = 1 << 18;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Parser parser;
    private final Map<Anchor, JsonNode> anchors = new HashMap<>();
    private long characters;
    private int nodes;

    YamlReader(String text) {
        var settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(BUFFER)
                .build();
        parser = new ParserImpl(settings, new StreamReader(settings, text));
    }

    List<JsonNode> documents() {
        List<JsonNode> documents = new ArrayList<>();
        while (parser.hasNext()) {
            if (parser.next().getEventId() == Event.ID.DocumentStart) {
                anchors.clear();
                documents.add(node(0));
            }
        }
        return documents;
    }

    private JsonNode node(int depth) {
        var event = (NodeEvent) parser.next();
        requireShallow(depth, event);
        if (event instanceof AliasEvent alias) {
            JsonNode anchored = anchors.get(alias.getAlias());
            if (anchored == null) {
                throw fault("*" + alias.getAlias() + " has no anchor that ends before it in this document", event);
            }
            charge(anchored, depth, event);
            return anchored.deepCopy();
        }
        count(event);
        JsonNode node = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event.getEventId() == Event.ID.SequenceStart ? sequence(depth) : mapping(depth);
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor, node));
        return node;
    }

    private JsonNode sequence(int depth) {
        ArrayNode items = NODES.arrayNode();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        parser.next();
        return items;
    }

    private JsonNode mapping(int depth) {
        ObjectNode fields = NODES.objectNode();
        Set<String> written = new HashSet<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Event start = parser.peekEvent();
            JsonNode key = node(depth + 1);
            if (key.isContainer() || key.isNull()) {
                throw fault("a key must be text (is this a template that has not been rendered?)", start);
            }
            if (start instanceof ScalarEvent scalar
                    && scalar.isPlain()
                    && scalar.getValue().equals("<<")) {
                merge(node(depth), fields, start);
            } else if (written.add(key.asString())) {
                fields.set(key.asString(), node(depth + 1));
            } else {
                throw fault("the key " + key.asString() + " is there twice, so one value would be lost", start);
            }
        }
        parser.next();
        return fields;
    }

    /** As in kubectl, a merge also replaces the keys that stand above it, and the first of several sources wins. */
    private static void merge(JsonNode value, ObjectNode fields, Event at) {
        List<JsonNode> sources = value.isArray() ? value.valueStream().toList() : List.of(value);
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof ObjectNode source)) {
                throw fault("<< needs a map, or a list of maps", at);
            }
            fields.setAll(source);
        }
    }

    private static JsonNode scalar(ScalarEvent scalar) {
        String text = scalar.getValue();
        String tag = scalar.getTag().orElse("").replace("tag:yaml.org,2002:", "!!");
        if (tag.equals("!!binary")) {
            try {
                return NODES.stringNode(new String(Base64.getMimeDecoder().decode(text), UTF_8));
            } catch (IllegalArgumentException e) {
                throw fault("a !!binary value must be base64", scalar);
            }
        }
        boolean typed = tag.isEmpty() ? scalar.isPlain() : tag.matches("!!(int|float|bool|null)");
        JsonNode value = typed ? PlainScalars.read(text) : NODES.stringNode(text);
        if (value.isDouble() && Double.isNaN(value.doubleValue())) {
            throw fault(text + " is not a number that JSON has: put it in quotes", scalar);
        }
        return value;
    }

    private void charge(JsonNode copied, int depth, Event at) {
        requireShallow(depth, at);
        count(at);
        characters += copied.stringValue("").length();
        copied.propertyNames().forEach(name -> characters += name.length());
        if (characters > MOST_CHARACTERS) {
            throw fault("its aliases stand for more than " + (MOST_CHARACTERS >> 20) + " MiB", at);
        }
        copied.forEach(child -> charge(child, depth + 1, at));
    }

    private void count(Event at) {
        if (++nodes > MOST_NODES) {
            throw fault("it has more than a million keys and values, with its aliases: split it", at);
        }
    }

    private static void requireShallow(int depth, Event at) {
        if (depth > DEEPEST) {
            throw fault("it is nested more than " + DEEPEST + " deep", at);
        }
    }

    private static ComposerException fault(String problem, Event at) {
        return new ComposerException(problem, at.getStartMark());
    }
}
