package dev.rollstream.cli.journal;

import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ExportEnd;
import dev.rollstream.schemas.avro.ExportedRecord;
import dev.rollstream.schemas.avro.JournalEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;

/** Writes journal entries to an Avro container file, which gets its name only once it is whole. */
final class Export implements AutoCloseable {
    private final Path file;
    private final Path draft;
    private final DataFileWriter<ExportedRecord> writer = new DataFileWriter<>(AvroTypes.writer(ExportedRecord.class));
    private long entries;

    Export(Path file) {
        // Moving the draft there would replace a device or a pipe, not write to it.
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new SetupException("cannot write " + file + " (not a regular file): give --export a file's name");
        }
        this.file = file;
        try {
            draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".rollstream-export", ".tmp");
            draft.toFile().deleteOnExit();
            // Unlike deflate's, Snappy's blocks carry a checksum, so damage cannot pass for a difference.
            writer.setCodec(CodecFactory.snappyCodec()).create(AvroTypes.schema(ExportedRecord.class), draft.toFile());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void add(RolloutKey key, JournalEntry entry) {
        try {
            writer.append(new ExportedRecord(key.toString(), entry, null));
            entries++;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns how many entries the file has. */
    long finish(long unreadable) {
        try {
            long fingerprint = SchemaNormalization.parsingFingerprint64(AvroTypes.schema(ExportedRecord.class));
            writer.append(new ExportedRecord(null, null, new ExportEnd(entries, unreadable, fingerprint)));
            writer.fSync();
            writer.close();
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            return entries;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try (writer) {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private SetupException failure(IOException cause) {
        return new SetupException(
                "cannot write " + file + " (" + JournalFile.causeOf(cause) + "): give --export another path", cause);
    }
}
