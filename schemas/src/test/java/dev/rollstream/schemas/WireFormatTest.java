package dev.rollstream.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DeadLetter;
import dev.rollstream.schemas.avro.Outcome;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireFormatTest {
    private static final CommandResult RESULT = new CommandResult("a", Instant.ofEpochMilli(1), Outcome.APPLIED, "é");
    private static final String RESULT_BYTES = "0000000007" + "0261" + "02" + "02" + "04c3a9";

    private final Map<Integer, Schema> registered = new HashMap<>();
    private final WriterSchemas registry = id -> Optional.ofNullable(registered.get(id));
    private final WireFormat<CommandResult> format = WireFormat.of(CommandResult.class, 7, registry);

    @Test
    void writesAZeroByteTheSchemaIdAndTheValue() throws Exception {
        assertThat(HexFormat.of().formatHex(format.write(RESULT))).isEqualTo(RESULT_BYTES);
        assertThat(format.read(HexFormat.of().parseHex(RESULT_BYTES))).isEqualTo(RESULT);
    }

    @Test
    void readsWhatALaterSchemaWroteWithANewFieldAndANewSymbol() throws Exception {
        String later = CommandResult.getClassSchema()
                .toString()
                .replace("\"FAILED\"]", "\"FAILED\",\"POSTPONED\"]")
                .replace("\"fields\":[", "\"fields\":[{\"name\":\"attempt\",\"type\":\"int\",\"default\":0},");
        registered.put(8, new Schema.Parser().parse(later));

        var read = format.read(HexFormat.of().parseHex("0000000008" + "06" + "0261" + "02" + "0e" + "00"));

        assertThat(read).isEqualTo(new CommandResult("a", Instant.ofEpochMilli(1), Outcome.UNKNOWN, ""));
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {
                "",
                "000000",
                "0100000007026102020261",
                "0000000063026102020261",
                "0000000007",
                "000000000702610202",
                RESULT_BYTES + "00",
                "0000000007e0ffffff0f",
                "0000000007feffffffffffffffff01",
                "000000000701",
                "00000000070261027e00"
            })
    void findsGarbageUnreadable(String hex) {
        byte[] bytes = hex == null ? null : HexFormat.of().parseHex(hex);

        assertThatThrownBy(() -> format.read(bytes)).isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void doesNotTakeAnotherTypeForAnEmptyEnvelope() {
        registered.put(7, CommandResult.getClassSchema());
        var commands = WireFormat.of(CommandMessage.class, 9, registry);

        assertThatThrownBy(() -> commands.read(format.write(RESULT)))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("CommandResult, not");
    }

    @Test
    void findsAnIncompatibleSchemaOfTheSameNameUnreadable() {
        registered.put(
                8, SchemaBuilder.record(CommandResult.class.getName()).fields().endRecord());

        assertThatThrownBy(() -> format.read(new byte[] {0, 0, 0, 0, 8})).isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void doesNotBlameARecordForTheRegistrysAbsence() throws Exception {
        var cutOff = WireFormat.of(CommandResult.class, 7, id -> {
            throw new RegistryException("away");
        });

        assertThat(cutOff.read(format.write(RESULT))).isEqualTo(RESULT);
        assertThatThrownBy(() -> cutOff.read(new byte[] {0, 0, 0, 0, 8})).isInstanceOf(RegistryException.class);
    }

    @Test
    void carriesBytes() throws Exception {
        var letters = WireFormat.of(DeadLetter.class, 1, registry);
        var letter = new DeadLetter(Instant.EPOCH, "s", "t", 1, 2L, "c", ByteBuffer.wrap("raw".getBytes(UTF_8)));

        assertThat(letters.read(letters.write(letter))).isEqualTo(letter);
    }

    @Test
    void survivesAnAbsurdLengthOrARandomByteAnywhereInAnyTopicsValue() throws Exception {
        byte[] twoBillion = HexFormat.of().parseHex("e0ffffff0f");
        var random = new Random(1);
        for (Topic<?> topic : Topic.ALL) {
            WireFormat<?> any = WireFormat.of(topic.type(), 1, registry);
            for (Object value : new RandomData(topic.schema(), 10, 1)) {
                byte[] sound = Framing.write(
                        new byte[] {0, 0, 0, 0, 1}, new GenericDatumWriter<>(topic.schema(), GenericData.get()), value);
                assertThat(any.read(sound)).isInstanceOf(topic.type());
                for (int at = 5; at < sound.length; at++) {
                    byte[] changed = sound.clone();
                    changed[at] = (byte) random.nextInt();
                    byte[] absurd = Arrays.copyOf(sound, sound.length + twoBillion.length);
                    System.arraycopy(twoBillion, 0, absurd, at, twoBillion.length);
                    assertReadOrUnreadable(any, changed);
                    assertReadOrUnreadable(any, absurd);
                }
            }
        }
    }

    private static void assertReadOrUnreadable(WireFormat<?> format, byte[] bytes) {
        assertThat(Optional.ofNullable(catchThrowable(() -> format.read(bytes))).stream())
                .allMatch(UnreadableRecordException.class::isInstance);
    }
}
