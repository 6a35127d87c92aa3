package dev.rollstream.cli.options;

import dev.rollstream.runtime.BrokerProbe;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.Topic;
import java.net.ConnectException;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** Lends a session that can only read one topic, and turns Kafka's and the registry's failures into advice. */
public final class KafkaReading {

    private KafkaReading() {}

    public static void read(KafkaSettings settings, Topic<?> topic, Consumer<KafkaSession> reader) {
        requireListener(settings);
        try (var session = KafkaSession.openToRead(settings, topic)) {
            reader.accept(session);
        } catch (RegistryException e) {
            throw KafkaSession.registryFailure(e);
        } catch (KafkaException e) {
            throw new SetupException(
                    "cannot read %s (%s): check Kafka at %s"
                            .formatted(settings.name(topic), e.getMessage(), settings.bootstrapServers()),
                    e);
        }
    }

    /** A Kafka client keeps trying a closed port until its time is up, and a person is waiting. */
    public static void requireListener(KafkaSettings settings) {
        if (!BrokerProbe.anyListens(settings.bootstrapServers())) {
            String advice = KafkaOptions.hasDefaultBrokers(settings)
                    ? ", the default address: give --bootstrap-servers, or for a local trial start `rollstream standalone`"
                    : ": start Kafka, or correct --bootstrap-servers";
            throw new SetupException(
                    "nothing listens at " + settings.bootstrapServers() + advice,
                    new ConnectException(settings.bootstrapServers()));
        }
    }

    /** Whether Kafka gave no answer at all, as opposed to a refusal. */
    public static boolean isSilence(SetupException failure) {
        return failure.getCause() instanceof ConnectException || failure.getCause() instanceof TimeoutException;
    }
}
