package dev.rollstream.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificDatumReader;
import org.junit.jupiter.api.Test;

class StoreFormatTest {
    private static final Pulse PULSE = new Pulse(Instant.ofEpochMilli(5), 3, List.of(), List.of(), Instant.EPOCH);

    private final StoreFormat<Pulse> format = StoreFormat.of(Pulse.class);

    @Test
    void writesAvrosSingleObjectEncoding() throws Exception {
        assertThat(format.write(PULSE)).isEqualTo(PULSE.toByteBuffer().array());
        assertThat(format.read(format.write(PULSE))).isEqualTo(PULSE);
    }

    @Test
    void readsWhatAnEarlierSchemaWrote() throws Exception {
        Schema earlier = new Schema.Parser().parse(Pulse.class.getResourceAsStream("earlier/Pulse.1.avsc"));
        GenericRecord old = new GenericRecordBuilder(earlier)
                .set("dropped", "x")
                .set("at", 5L)
                .set("partition", 3)
                .build();
        var encoder = new BinaryMessageEncoder<GenericRecord>(GenericData.get(), earlier);

        assertThat(format.read(encoder.encode(old).array())).isEqualTo(PULSE);
    }

    @Test
    void refusesAnUnknownSchemaAndADamagedValue() {
        byte[] other = StoreFormat.of(CommandMessage.class).write(new CommandMessage(null, PULSE));

        assertThatThrownBy(() -> format.read(other)).hasMessageContaining("does not know");
        assertThatThrownBy(() -> format.read(new byte[0])).hasMessageContaining("does not know");
        assertThatThrownBy(() -> format.read(Arrays.copyOf(format.write(PULSE), 11)))
                .hasMessageContaining("damaged");
    }

    @Test
    void theTypesAreTrustedInContainerFilesToo() throws Exception {
        var message = new CommandMessage(null, PULSE);
        var file = new ByteArrayOutputStream();
        try (var writer = new DataFileWriter<>(AvroTypes.writer(CommandMessage.class))) {
            writer.create(CommandMessage.getClassSchema(), file).append(message);
        }

        var reader = new SpecificDatumReader<CommandMessage>(AvroTypes.model(CommandMessage.class));
        try (var values = new DataFileStream<>(new ByteArrayInputStream(file.toByteArray()), reader)) {
            assertThat(values.next()).isEqualTo(message);
        }
    }
}
