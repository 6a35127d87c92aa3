package dev.rollstream.cli.manifest;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;

/** Writes YAML in which text stays text, for kubectl and for readers of YAML 1.1 or 1.2. */
public final class YamlWriter {
    /** What some reader takes for a date, a number in base 60, a merge or a line break. */
    private static final Pattern DOUBTFUL =
            Pattern.compile("<<|=|[-+]?[0-9][-+0-9:._TtZ ]*|(?s).*[\\r\\x{85}\\x{2028}\\x{2029}\\x{feff}].*");

    private static final DumpSettings SETTINGS = DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setSplitLines(false)
            .build();

    private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);

    private YamlWriter() {}

    /** It writes as it goes, since deep values take a hundred times the room of their source. */
    public static void write(List<? extends JsonNode> documents, PrintWriter out) {
        var emitter = new Emitter(SETTINGS, new StreamDataWriter() {
            @Override
            public void write(String text) {
                out.write(text);
            }

            @Override
            public void write(String text, int offset, int length) {
                out.write(text, offset, length);
            }
        });
        emitter.emit(new StreamStartEvent());
        for (JsonNode document : documents) {
            emitter.emit(new DocumentStartEvent(false, Optional.empty(), Map.of()));
            emit(document, emitter);
            emitter.emit(new DocumentEndEvent(false));
        }
        emitter.emit(new StreamEndEvent());
    }

    private static void emit(JsonNode value, Emitter emitter) {
        if (value.isObject()) {
            emitter.emit(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            value.forEachEntry((key, field) -> {
                emitter.emit(text(key));
                emit(field, emitter);
            });
            emitter.emit(new MappingEndEvent());
        } else if (value.isArray()) {
            emitter.emit(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            value.forEach(item -> emit(item, emitter));
            emitter.emit(new SequenceEndEvent());
        } else {
            emitter.emit(value.isString() ? text(value.stringValue()) : scalar(value.toString(), ScalarStyle.PLAIN));
        }
    }

    private static ScalarEvent text(String text) {
        boolean quoted = !PlainScalars.read(text).isString()
                || DOUBTFUL.matcher(text).matches()
                || !SETTINGS.getSchema().getScalarResolver().resolve(text, true).equals(Tag.STR);
        ScalarStyle bare = text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
        return scalar(text, quoted ? ScalarStyle.DOUBLE_QUOTED : bare);
    }

    private static ScalarEvent scalar(String text, ScalarStyle style) {
        return new ScalarEvent(Optional.empty(), Optional.empty(), UNTAGGED, text, style);
    }
}
