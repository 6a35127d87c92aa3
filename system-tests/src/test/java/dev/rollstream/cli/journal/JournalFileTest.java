package dev.rollstream.cli.journal;

import static dev.rollstream.cli.journal.Journals.assertFails;
import static dev.rollstream.cli.journal.Journals.readFrom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Pulse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalFileTest {
    @TempDir
    Path directory;

    private Path whole;
    private Path broken;
    private byte[] bytes;

    @BeforeEach
    void export() throws IOException {
        List<JournalEntry> lives = new ArrayList<>();
        Collections.nCopies(3, Incident.play().journal()).forEach(lives::addAll);
        whole = Recording.export(Puppet.KEY, lives, directory.resolve("whole.avro"));
        broken = directory.resolve("broken.avro");
        bytes = Files.readAllBytes(whole);
    }

    @Test
    void aFileThatIsNoJournalGivesOneLineWithTheCause() throws IOException {
        assertFails(readFrom(broken, "replay"), 2, "no such file");
        assertFails(readFrom(directory, "replay"), 2, "cannot read", "directory");
        assertFails(readFrom(Files.createFile(broken), "replay"), 2, "is empty");
        assertFails(
                readFrom(Files.writeString(broken, "kind: FleetRollout\n"), "audit", "game"),
                1,
                "is not an Avro container file");
        try (var other = new DataFileWriter<>(AvroTypes.writer(Pulse.class))) {
            other.create(Pulse.getClassSchema(), broken.toFile())
                    .append(new Pulse(Incident.START, 0, List.of(), List.of(), Instant.EPOCH));
        }
        assertFails(readFrom(broken, "status", "game"), 1, "holds Avro records of dev.rollstream.schemas.avro.Pulse");
    }

    @Test
    void aFileCutAnywhereIsRefusedEvenBetweenBlocks() throws IOException {
        Set<Long> cuts = new TreeSet<>(List.of(2L, 100L));
        try (var reader = new DataFileReader<>(whole.toFile(), new GenericDatumReader<>())) {
            do {
                long boundary = reader.previousSync();
                cuts.addAll(List.of(boundary - 1, boundary, boundary + 1, boundary + 200));
                reader.next();
            } while (reader.hasNext());
        }
        cuts.add(bytes.length - 1L);
        cuts.removeIf(cut -> cut >= bytes.length);

        assertThat(cuts).hasSizeGreaterThan(10);
        for (long cut : cuts) {
            Files.write(broken, Arrays.copyOf(bytes, (int) cut));
            assertFails(readFrom(broken, "replay"), 2, "is cut short");
            assertFails(readFrom(broken, "status", "game", "--at", Incident.MIDWAY.toString()), 1, "is cut short");
        }
    }

    @Test
    void damageIsNotTakenForADifference() throws IOException {
        int inTheSchema = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\"scaleSet\"") + 1;
        for (int position : List.of(inTheSchema, bytes.length - 500)) {
            byte[] damaged = bytes.clone();
            damaged[position] ^= 1;

            assertFails(readFrom(Files.write(broken, damaged), "replay"), 2, "damaged");
        }
    }

    @Test
    void aDamagedLengthIsRefusedBeforeMemoryIsTakenForIt() throws IOException {
        byte[] twoGigabytes = {(byte) 0xf0, (byte) 0xfe, (byte) 0xff, (byte) 0xff, 0x0f};
        byte[] oneGigabyteOfSnappy = {(byte) 0x80, (byte) 0x80, (byte) 0x80, (byte) 0x80, 0x04};
        int block;
        try (var reader = new DataFileReader<>(whole.toFile(), new GenericDatumReader<>())) {
            block = (int) reader.previousSync();
        }
        int ofFirstKey = DataFileConstants.MAGIC.length + 1;
        int ofBlock = afterNumberAt(block);
        var lengths =
                Map.of(ofFirstKey, twoGigabytes, ofBlock, twoGigabytes, afterNumberAt(ofBlock), oneGigabyteOfSnappy);
        for (var length : lengths.entrySet()) {
            byte[] damaged = bytes.clone();
            System.arraycopy(length.getValue(), 0, damaged, length.getKey(), length.getValue().length);

            assertFails(readFrom(Files.write(broken, damaged), "replay"), 2, "is damaged", "the most is 16 MiB");
        }
    }

    @Test
    void aFileThatHasLostTheNameOfItsCodecIsNotReadAsUncompressed() throws IOException {
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("avro.codec")] ^= 1;

        assertFails(readFrom(Files.write(broken, bytes), "replay"), 2, "damaged in its header");
    }

    private int afterNumberAt(int position) {
        return bytes[position] < 0 ? afterNumberAt(position + 1) : position + 1;
    }

    @Test
    void anExportNeverOverwritesItsSource() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link.avro"), whole);

        assertFails(readFrom(link, "replay", "--export", whole.toString()), 2, "would overwrite");
        assertThat(whole).hasBinaryContent(bytes);
    }

    @Test
    void aFailedExportLeavesTheEarlierFileAndNoDraft() throws IOException {
        Files.write(broken, Arrays.copyOf(bytes, bytes.length - 1));

        assertFails(readFrom(broken, "replay", "--export", whole.toString()), 2, "is cut short");
        assertFails(
                readFrom(
                        whole,
                        "replay",
                        "--export",
                        directory.resolve("none/x.avro").toString()),
                2,
                "cannot write",
                "no such file");
        assertFails(readFrom(whole, "replay", "--export", directory.toString()), 2, "not a regular file");

        assertThat(whole).hasBinaryContent(bytes);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("whole.avro", "broken.avro");
    }
}
