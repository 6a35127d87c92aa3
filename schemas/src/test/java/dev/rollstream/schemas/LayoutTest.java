package dev.rollstream.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DeadLetter;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.StoredObject;
import dev.rollstream.schemas.avro.StoredRollout;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.FastReaderBuilder;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    private static final byte[] NO_HEADER = {};

    @ParameterizedTest
    @ValueSource(
            classes = {
                Observation.class,
                CommandMessage.class,
                CommandResult.class,
                RolloutState.class,
                JournalEntry.class,
                DeadLetter.class,
                StoredObject.class,
                StoredRollout.class
            })
    <V extends SpecificRecord> void readsAndWritesWhatAvroDoes(Class<V> type) throws Exception {
        Schema schema = AvroTypes.schema(type);
        DatumReader<V> reader = AvroTypes.reader(type, new Schema.Parser().parse(schema.toString()));
        DatumWriter<V> writer = AvroTypes.writer(type);
        DatumReader<V> avrosReader = new FastReaderBuilder(AvroTypes.model(type)).createDatumReader(schema);
        DatumWriter<V> avrosWriter = new SpecificDatumWriter<>(schema, AvroTypes.model(type));
        assertThat(reader).isInstanceOf(LayoutReader.class);
        for (Object random : new RandomData(schema, 20, 1L)) {
            byte[] bytes = Framing.write(NO_HEADER, new GenericDatumWriter<>(schema), random);
            V value = Framing.read(bytes, 0, avrosReader);
            byte[] expected = Framing.write(NO_HEADER, avrosWriter, value);

            assertThat(Framing.write(NO_HEADER, writer, value)).isEqualTo(expected);
            assertThat(Framing.write(NO_HEADER, avrosWriter, Framing.read(bytes, 0, reader)))
                    .isEqualTo(expected);
        }
    }

    @Test
    void refusesTheDamagedValuesThatAvroRefuses() throws Exception {
        Schema schema = AvroTypes.schema(StoredObject.class);
        DatumReader<StoredObject> reader = AvroTypes.reader(StoredObject.class, schema);
        DatumReader<StoredObject> avros =
                new FastReaderBuilder(AvroTypes.model(StoredObject.class)).createDatumReader(schema);
        var chance = new Random(1);
        Set<Boolean> outcomes = new HashSet<>();
        for (Object random : new RandomData(schema, 300, 1L)) {
            byte[] bytes = Framing.write(NO_HEADER, new GenericDatumWriter<>(schema), random);
            bytes[chance.nextInt(bytes.length)] = (byte) chance.nextInt(256);

            assertThat(isRefused(bytes, reader)).isEqualTo(isRefused(bytes, avros));
            outcomes.add(isRefused(bytes, reader));
        }
        assertThat(outcomes).containsOnly(true, false);
    }

    private static boolean isRefused(byte[] bytes, DatumReader<StoredObject> reader) {
        return catchThrowableOfType(UnreadableRecordException.class, () -> Framing.read(bytes, 0, reader)) != null;
    }

    @Test
    void namesARequiredFieldThatIsNull() {
        assertThatThrownBy(() -> Framing.write(NO_HEADER, AvroTypes.writer(StoredObject.class), new StoredObject()))
                .hasMessage("StoredObject.name is null");
    }
}
