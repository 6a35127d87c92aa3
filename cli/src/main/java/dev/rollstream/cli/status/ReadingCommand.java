package dev.rollstream.cli.status;

import dev.rollstream.cli.cluster.Selection;
import dev.rollstream.cli.options.KafkaOptions;
import dev.rollstream.cli.options.KafkaReading;
import dev.rollstream.cli.options.OutputOption;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Topic;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that reads rollout-state. It creates no topic and registers no schema. */
abstract class ReadingCommand implements Callable<Integer> {
    @Mixin
    final Selection.Any selection = new Selection.Any();

    @Mixin
    final OutputOption output = new OutputOption();

    @Mixin
    final KafkaOptions kafka = new KafkaOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    abstract void read(KafkaSession session, StateReader reader);

    @Override
    public Integer call() throws InterruptedException {
        selection.locate(spec.commandLine());
        KafkaSettings settings = kafka.settings(1);
        try {
            KafkaReading.read(settings, Topic.STATE, session -> {
                try (var reader = new StateReader(session)) {
                    read(session, reader);
                }
            });
        } catch (SetupException e) {
            if (KafkaReading.isSilence(e) && !output.isJson()) {
                withoutKafka(settings).forEach(spec.commandLine().getOut()::println);
            }
            throw e;
        }
        return ExitCode.OK;
    }

    /** What people are shown before the error, when Kafka does not answer. */
    List<String> withoutKafka(KafkaSettings settings) {
        return List.of();
    }

    /** JSON has each rollout's cluster and namespace in it. */
    void announce() {
        if (!output.isJson()) {
            selection.announce(spec.commandLine());
        }
    }
}
