package dev.rollstream.cli.status;

import dev.rollstream.cli.options.KafkaOptions;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.Topic;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that reads rollout-state. It creates no topic and registers no schema. */
abstract class ReadingCommand implements Runnable {
    enum Output {
        TEXT,
        JSON
    }

    private static final int CONNECT_TIMEOUT_MILLIS = 3000;

    @Mixin
    final Selection selection = new Selection();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json. Default: text.")
    Output output = Output.TEXT;

    @Mixin
    private final KafkaOptions kafka = new KafkaOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    abstract void read(KafkaSession session, StateReader reader);

    @Override
    public final void run() {
        KafkaSettings settings = kafka.settings(1);
        // A Kafka client keeps trying a closed port until its time is up, and a person is waiting.
        if (Arrays.stream(settings.bootstrapServers().split(",")).noneMatch(ReadingCommand::listens)) {
            throw new SetupException("nothing listens at " + settings.bootstrapServers()
                    + ": start `rollstream standalone`, or give --bootstrap-servers");
        }
        try (var session = KafkaSession.openToRead(settings, Topic.STATE);
                var reader = new StateReader(session)) {
            read(session, reader);
        } catch (RegistryException e) {
            throw new SetupException(e.getMessage() + ": check the registry, and --schema-registry-url", e);
        } catch (KafkaException e) {
            throw new SetupException(
                    "cannot read %s (%s): check Kafka at %s"
                            .formatted(settings.name(Topic.STATE), e.getMessage(), settings.bootstrapServers()),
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
