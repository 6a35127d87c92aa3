package dev.rollstream.cli.journal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rollstream.schemas.RolloutKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Plain JSON on one line: records by their components, Avro's by their schema's fields, and times in RFC 3339. */
public final class Json {
    private static final DateTimeFormatter RFC_3339 =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    // Some characters beyond ASCII control a terminal too.
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, writtenAs(Json::time))
                    .addSerializer(RolloutKey.class, writtenAs(RolloutKey::toString))
                    .addSerializer(IndexedRecord.class, writtenAs(Json::fields)))
            .build();

    private Json() {}

    static String time(Instant moment) {
        return RFC_3339.format(moment);
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static ObjectNode object(Object record) {
        return MAPPER.valueToTree(record);
    }

    /** Jackson leaves DEL as it is, and it can only stand within a string. */
    public static String of(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsString(value).replace("\u007f", "\\u007F");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, @Nullable Object> fields(IndexedRecord record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        record.getSchema().getFields().forEach(field -> fields.put(field.name(), record.get(field.pos())));
        return fields;
    }

    private static <T> JsonSerializer<T> writtenAs(Function<T, Object> standIn) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(standIn.apply(value), out);
            }
        };
    }
}
