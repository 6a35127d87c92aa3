package dev.rollstream.schemas;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Confluent's wire format: a zero byte, the schema's id in the registry, then the Avro value. Thread-safe. */
public final class WireFormat<V extends SpecificRecord> {
    private static final byte MAGIC = 0;
    private static final int HEADER_LENGTH = 1 + Integer.BYTES;

    private final Class<V> type;
    private final WriterSchemas schemas;
    private final byte @Nullable [] header;
    private final DatumWriter<V> writer;
    private final Map<Integer, DatumReader<V>> readers = new ConcurrentHashMap<>();

    private WireFormat(Class<V> type, WriterSchemas schemas, byte @Nullable [] header) {
        this.type = type;
        this.schemas = schemas;
        this.header = header;
        this.writer = AvroTypes.writer(type);
    }

    /** Writes under the id that the type's schema was registered with. */
    public static <V extends SpecificRecord> WireFormat<V> of(Class<V> type, int id, WriterSchemas schemas) {
        byte[] header = ByteBuffer.allocate(HEADER_LENGTH).put(MAGIC).putInt(id).array();
        var format = new WireFormat<>(type, schemas, header);
        // So that what this build writes can be read while the registry is away.
        format.readers.put(id, AvroTypes.reader(type, AvroTypes.schema(type)));
        return format;
    }

    /** Only reads, and so needs nothing registered. */
    public static <V extends SpecificRecord> WireFormat<V> readOnly(Class<V> type, WriterSchemas schemas) {
        return new WireFormat<>(type, schemas, null);
    }

    public byte[] write(V value) {
        if (header == null) {
            throw new IllegalStateException("this format of " + type.getSimpleName() + " only reads");
        }
        return Framing.write(header, writer, value);
    }

    /**
     * Reads a value that any version of the type's schema wrote.
     *
     * @throws RegistryException when the registry cannot say what schema that was; the record may well be sound
     */
    public V read(byte @Nullable [] bytes) throws UnreadableRecordException {
        if (bytes == null) {
            throw new UnreadableRecordException("the record has no value");
        }
        if (bytes.length < HEADER_LENGTH || bytes[0] != MAGIC) {
            throw new UnreadableRecordException("the value does not begin with a zero byte and a schema id");
        }
        return Framing.read(bytes, HEADER_LENGTH, reader(ByteBuffer.wrap(bytes).getInt(1)));
    }

    private DatumReader<V> reader(int id) throws UnreadableRecordException {
        DatumReader<V> reader = readers.get(id);
        if (reader == null) {
            reader = resolve(id);
            readers.put(id, reader);
        }
        return reader;
    }

    private DatumReader<V> resolve(int id) throws UnreadableRecordException {
        Schema written = schemas.find(id)
                .orElseThrow(() -> new UnreadableRecordException("the registry has no Avro schema with id " + id));
        // Avro would read any record as an envelope, whose fields all have defaults.
        String expected = AvroTypes.schema(type).getFullName();
        if (!written.getFullName().equals(expected)) {
            throw new UnreadableRecordException("schema " + id + " is " + written.getFullName() + ", not " + expected);
        }
        try {
            return AvroTypes.reader(type, written);
        } catch (RuntimeException e) {
            throw new UnreadableRecordException("schema " + id + " is not compatible: " + e.getMessage(), e);
        }
    }
}
