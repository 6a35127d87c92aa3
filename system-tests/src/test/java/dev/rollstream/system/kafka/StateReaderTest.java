package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.cli.status.States;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Phase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKafka.Shared.class)
class StateReaderTest {
    @Test
    void theTopicHasSmallSegmentsAndALongHistoryGivesItsEnd(TestKafka kafka) throws Exception {
        var game = States.of("default", "game");
        var complete = States.of("default", "game");
        complete.setPhase(Phase.Complete);
        try (var session = KafkaSession.open(kafka.newSettings());
                var reader = new StateReader(session);
                var admin = Admin.create(session.clientConfig())) {
            States.publish(session, game, game, game, game, game, game, complete);
            var topic = new ConfigResource(ConfigResource.Type.TOPIC, session.name(Topic.STATE));
            var config = admin.describeConfigs(List.of(topic)).all().get().get(topic);

            assertThat(reader.readAll()).isEqualTo(Map.of(States.key(game), complete));
            assertThat(config.get("segment.ms").value()).isEqualTo("600000");
            assertThat(config.get("segment.bytes").value()).isEqualTo("8388608");
        }
    }

    @Test
    void catchingUpGivesOnlyTheLastChangeOfEachRolloutThatHadOne(TestKafka kafka) {
        var game = States.of("default", "game");
        var complete = States.of("default", "game");
        complete.setPhase(Phase.Complete);
        var gone = States.of("default", "gone");
        try (var session = KafkaSession.open(kafka.newSettings());
                var reader = new StateReader(session)) {
            States.publish(session, game, gone, States.of("default", "quiet"));
            assertThat(reader.catchUp()).hasSize(3);

            States.publish(session, game, complete);
            States.publish(session, States.key(gone).toString(), null);

            assertThat(reader.catchUp())
                    .containsExactlyInAnyOrder(
                            new StateReader.Change(States.key(game), Optional.of(complete)),
                            new StateReader.Change(States.key(gone), Optional.empty()));
            assertThat(reader.catchUp()).isEmpty();
        }
    }

    @Test
    void noAmountOfGarbageHidesAStateOrBringsBackADeletedOne(TestKafka kafka) {
        var game = States.of("default", "game");
        var complete = States.of("default", "game");
        complete.setPhase(Phase.Complete);
        var gone = States.of("default", "gone");
        try (var session = KafkaSession.open(kafka.newSettings());
                var reader = new StateReader(session)) {
            States.publish(session, game, gone, complete);
            States.publish(session, States.key(gone).toString(), null);
            for (byte garbage = 1; garbage <= 10; garbage++) {
                States.publish(session, States.key(game).toString(), new byte[] {garbage});
                States.publish(session, States.key(gone).toString(), new byte[] {garbage});
            }

            assertThat(reader.readAll()).isEqualTo(Map.of(States.key(game), complete));
        }
    }

    @Test
    void givesTheLatestCommittedStatesWithoutTheDeletedOrGarbage(TestKafka kafka) {
        var game = States.of("default", "game");
        var complete = States.of("default", "game");
        complete.setPhase(Phase.Complete);
        var gone = States.of("default", "gone");
        try (var session = KafkaSession.open(kafka.newSettings());
                var reader = new StateReader(session);
                var producer = session.producer(Map.of("transactional.id", session.name(Topic.STATE)))) {
            assertThat(reader.readAll()).isEmpty();
            States.publish(session, game, gone, complete);
            States.publish(session, States.key(gone).toString(), null);
            States.publish(session, States.key(game).toString(), new byte[] {1, 2, 3});
            States.publish(session, "no rollout", session.format(Topic.STATE).write(game));
            producer.initTransactions();
            producer.beginTransaction();
            var unused = producer.send(new ProducerRecord<>(
                    session.name(Topic.STATE), States.key(game).toString(), null));
            producer.flush();
            producer.abortTransaction();

            assertThat(reader.readAll()).isEqualTo(Map.of(States.key(game), complete));
        }
    }
}
