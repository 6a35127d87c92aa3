package dev.rollstream.schemas;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** A header that names a schema, followed by exactly one Avro value. */
final class Framing {
    /** A thread's buffers, which would otherwise be a sixth of all that the orchestrator allocates. */
    private record Buffers(ByteArrayOutputStream bytes, BinaryEncoder encoder, BinaryDecoder decoder) {
        static Buffers create() {
            var bytes = new ByteArrayOutputStream();
            return new Buffers(
                    bytes,
                    EncoderFactory.get().binaryEncoder(bytes, null),
                    DecoderFactory.get().binaryDecoder(new byte[0], null));
        }
    }

    private static final ThreadLocal<Buffers> BUFFERS = ThreadLocal.withInitial(Buffers::create);

    private Framing() {}

    static <V> byte[] write(byte[] header, DatumWriter<V> writer, V value) {
        Buffers buffers = BUFFERS.get();
        try {
            // A write that failed has left its bytes in both.
            buffers.encoder().flush();
            buffers.bytes().reset();
            buffers.bytes().writeBytes(header);
            writer.write(value, buffers.encoder());
            buffers.encoder().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffers.bytes().toByteArray();
    }

    static <V> V read(byte[] bytes, int headerLength, DatumReader<V> reader) throws UnreadableRecordException {
        // Over an array, Avro checks each length against the bytes that are left before it allocates.
        BinaryDecoder decoder = DecoderFactory.get()
                .binaryDecoder(
                        bytes,
                        headerLength,
                        bytes.length - headerLength,
                        BUFFERS.get().decoder());
        try {
            V value = reader.read(null, decoder);
            if (!decoder.isEnd()) {
                throw new UnreadableRecordException(decoder.remainingBytes() + " bytes follow the value");
            }
            return value;
        } catch (EOFException e) {
            throw new UnreadableRecordException("the value is cut short", e);
        } catch (IOException | RuntimeException e) {
            throw new UnreadableRecordException("the value does not match its schema: " + e.getMessage(), e);
        }
    }
}
