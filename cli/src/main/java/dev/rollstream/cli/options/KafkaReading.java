package dev.rollstream.cli.options;

import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.Topic;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;

/** Lends a session that can only read one topic, and turns Kafka's and the registry's failures into advice. */
public final class KafkaReading {
    private static final int CONNECT_TIMEOUT_MILLIS = 3000;

    private KafkaReading() {}

    public static void read(KafkaSettings settings, Topic<?> topic, Consumer<KafkaSession> reader) {
        // A Kafka client keeps trying a closed port until its time is up, and a person is waiting.
        if (Arrays.stream(settings.bootstrapServers().split(",")).noneMatch(KafkaReading::listens)) {
            throw new SetupException("nothing listens at " + settings.bootstrapServers()
                    + ": start `rollstream standalone`, or give --bootstrap-servers");
        }
        try (var session = KafkaSession.openToRead(settings, topic)) {
            reader.accept(session);
        } catch (RegistryException e) {
            throw new SetupException(e.getMessage() + ": check the registry, and --schema-registry-url", e);
        } catch (KafkaException e) {
            throw new SetupException(
                    "cannot read %s (%s): check Kafka at %s"
                            .formatted(settings.name(topic), e.getMessage(), settings.bootstrapServers()),
                    e);
        }
    }

    private static boolean listens(String server) {
        String address = server.strip().replaceFirst("^\\w+://", "");
        int colon = address.lastIndexOf(':');
        try (var socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))),
                    CONNECT_TIMEOUT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
