package dev.rollstream.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollstreamTest {
    @Test
    void listsItsCommandsWhenGivenNone() {
        assertThat(String.join("\n", Invocation.of().out()))
                .contains(
                        "standalone",
                        "ingest",
                        "orchestrator",
                        "actuator",
                        "broker",
                        "status",
                        "watch",
                        "audit",
                        "replay");
    }

    @ParameterizedTest
    @CsvSource({
        "help, --help",
        "help status, status --help",
        "help notify test, notify test --help",
        "help demo, demo --help",
        "version, --version"
    })
    void answersToTheWordsAsToTheFlags(String words, String flags) {
        var expected = Invocation.of(flags.split(" "));

        assertThat(expected.out()).isNotEmpty();
        assertThat(Invocation.of(words.split(" "))).isEqualTo(new Invocation(0, expected.out(), List.of()));
    }

    @Test
    void itsHelpIsThatOfAllCommandsThoughItBuildsOnlyOne() {
        var all = Rollstream.commands();

        assertThat(Invocation.of("--help").out())
                .isEqualTo(all.getUsageMessage().lines().toList());
        all.getSubcommands()
                .forEach((name, command) -> assertThat(
                                Invocation.of(name, "--help").out())
                        .isEqualTo(command.getUsageMessage().lines().toList()));
    }

    @ParameterizedTest
    @CsvSource({
        "statos, there is no command 'statos': did you mean status?",
        "stauts game --wait, did you mean status?",
        "Abort game, did you mean abort?",
        "orch, did you mean orchestrator?",
        "help promte, did you mean promote?",
        "notify tset, did you mean test?",
        "xyzzy, there is no command 'xyzzy'; see",
        "status --wiat, did you mean --wait?",
        "status game --namespce=eu, did you mean --namespace?",
        "status -wait, did you mean --wait?",
        "-n games status, the command goes first: rollstream status",
        "broker, --data-dir",
        "broker --data-dir d --kafka-port 70000, from 0 to 65535",
        "status --cluster eu/west, no slash",
        "status -n A_B, namespace",
        "status -o yaml, --output",
        "status --topic-prefix a/b, --topic-prefix",
        "status --bootstrap-servers kafka, host:port",
        "status --schema-registry-url ftp://me:secret@127.0.0.1, http[s]",
        "status --schema-registry-url http://me:secret^@127.0.0.1, percent-encoded",
        "status --schema-registry-url http://127.0.0.1:/secret@127.0.0.1, percent-encoded",
        "status --schema-registry-url http://127.0.0.1:1?secret@127.0.0.1, percent-encoded",
        "status --schema-registry-url http://me:x@127.0.0.1/secret@127.0.0.1, percent-encoded"
    })
    void refusesBadArgumentsInOneLine(String arguments, String explanation) {
        var refused = Invocation.of(arguments.split(" "));

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err())
                .singleElement()
                .asString()
                .contains(explanation)
                .doesNotContain("secret");
    }
}
