package dev.rollstream.schemas;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.FastReaderBuilder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.ClassSecurityValidator;

/**
 * Avro's readers and writers for the generated types. Avro loads only classes that it was told to trust, so every
 * encoding, container files included, starts here.
 */
public final class AvroTypes {
    static {
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith("dev.rollstream.")));
    }

    private AvroTypes() {}

    /** Knows the type's logical types. Its {@code createDatumReader} suits a container file. */
    public static SpecificData model(Class<? extends SpecificRecord> type) {
        return SpecificData.getForClass(type);
    }

    public static Schema schema(Class<? extends SpecificRecord> type) {
        return model(type).getSchema(type);
    }

    public static <V extends SpecificRecord> DatumWriter<V> writer(Class<V> type) {
        return new LayoutWriter<>(Layout.of(schema(type), model(type)));
    }

    /** Reads what was written with the given schema. Thread-safe. */
    public static <V extends SpecificRecord> DatumReader<V> reader(Class<V> type, Schema written) {
        if (written.equals(schema(type))) {
            return new LayoutReader<>(type, Layout.of(schema(type), model(type)));
        }
        try {
            // A shared builder can hand one thread a reader that another is still building.
            return new FastReaderBuilder(model(type)).createDatumReader(written, schema(type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
