package dev.rollstream.schemas;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Reads what was written with this build's own schema, so it has nothing to resolve. Thread-safe. */
record LayoutReader<V>(Class<V> type, Layout root) implements DatumReader<V> {
    @Override
    public V read(@Nullable V reuse, Decoder in) throws IOException {
        return type.cast(readRecord(root, in));
    }

    @Override
    public void setSchema(Schema schema) {
        throw new UnsupportedOperationException("this reader has one schema");
    }

    private static @Nullable Object read(Layout layout, Decoder in) throws IOException {
        return switch (layout.kind) {
            case RECORD -> readRecord(layout, in);
            case NULLABLE ->
                Objects.checkIndex(in.readIndex(), 2) == layout.nullIndex ? null : read(layout.parts[0], in);
            case ARRAY -> readArray(layout.parts[0], in);
            case MAP -> readMap(layout.parts[0], in);
            case ENUM -> layout.symbol(in.readEnum());
            case STRING -> in.readString();
            case BYTES -> in.readBytes(null);
            case BOOLEAN -> in.readBoolean();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case DOUBLE -> in.readDouble();
            case TIMESTAMP -> Instant.ofEpochMilli(in.readLong());
        };
    }

    private static SpecificRecordBase readRecord(Layout layout, Decoder in) throws IOException {
        SpecificRecordBase record = layout.newRecord();
        for (int position = 0; position < layout.parts.length; position++) {
            Object field = read(layout.parts[position], in);
            if (field != null) {
                record.put(position, field);
            }
        }
        return record;
    }

    /** It grows by what is read, since a damaged count may promise billions. */
    private static List<@Nullable Object> readArray(Layout element, Decoder in) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long index = 0; index < count; index++) {
                items.add(read(element, in));
            }
        }
        return items;
    }

    private static Map<String, @Nullable Object> readMap(Layout element, Decoder in) throws IOException {
        Map<String, @Nullable Object> entries = new HashMap<>();
        for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long index = 0; index < count; index++) {
                entries.put(in.readString(), read(element, in));
            }
        }
        return entries;
    }
}
