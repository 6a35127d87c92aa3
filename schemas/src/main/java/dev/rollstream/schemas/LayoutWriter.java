package dev.rollstream.schemas;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.specific.SpecificRecordBase;

/** Writes the same bytes as Avro's own writer. Thread-safe. */
record LayoutWriter<V>(Layout root) implements DatumWriter<V> {
    @Override
    public void write(V value, Encoder out) throws IOException {
        write(root, value, out);
    }

    /** A container file sets the schema that it was created with, which is this writer's. */
    @Override
    public void setSchema(Schema schema) {}

    @SuppressWarnings("EnumOrdinal") // A generated enum has its symbols in the order of the schema.
    private static void write(Layout layout, Object value, Encoder out) throws IOException {
        switch (layout.kind) {
            case RECORD -> writeRecord(layout, (SpecificRecordBase) value, out);
            case NULLABLE -> {
                out.writeIndex(value == null ? layout.nullIndex : 1 - layout.nullIndex);
                if (value != null) {
                    write(layout.parts[0], value, out);
                }
            }
            case ARRAY -> writeArray(layout.parts[0], (List<?>) value, out);
            case MAP -> writeMap(layout.parts[0], (Map<?, ?>) value, out);
            case ENUM -> out.writeEnum(((Enum<?>) value).ordinal());
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeBytes((ByteBuffer) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT -> out.writeInt((Integer) value);
            case LONG -> out.writeLong((Long) value);
            case DOUBLE -> out.writeDouble((Double) value);
            case TIMESTAMP -> out.writeLong(((Instant) value).toEpochMilli());
        }
    }

    private static void writeRecord(Layout layout, SpecificRecordBase record, Encoder out) throws IOException {
        for (int position = 0; position < layout.parts.length; position++) {
            Layout part = layout.parts[position];
            Object field = record.get(position);
            if (field != null) {
                write(part, field, out);
            } else if (part.kind == Layout.Kind.NULLABLE) {
                out.writeIndex(part.nullIndex);
            } else {
                throw new NullPointerException(layout.schema.getName() + "."
                        + layout.schema.getFields().get(position).name() + " is null");
            }
        }
    }

    private static void writeArray(Layout element, List<?> items, Encoder out) throws IOException {
        out.writeArrayStart();
        out.setItemCount(items.size());
        for (int index = 0; index < items.size(); index++) {
            out.startItem();
            write(element, items.get(index), out);
        }
        out.writeArrayEnd();
    }

    private static void writeMap(Layout element, Map<?, ?> entries, Encoder out) throws IOException {
        out.writeMapStart();
        out.setItemCount(entries.size());
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            out.startItem();
            out.writeString((String) entry.getKey());
            write(element, entry.getValue(), out);
        }
        out.writeMapEnd();
    }
}
