package dev.rollstream.system.faults;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.schemas.avro.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each letter is a command. Among the answers, a capital was applied and any other refused. */
class CommandTrailTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            nothing happened                 | ''  | ''   | ''   | ''   | commands decided
            a command was not sent           | abc | ac   | AC   | ac   | commands sent
            a command was sent twice         | abc | abbc | ABbC | abbc | commands sent
            commands were sent out of order  | abc | acb  | ACB  | acb  | commands sent
            the actuator passed one over     | abc | abc  | AC   | ac   | commands answered
            an aborted command was applied   | abc | abc  | ABXC | abxc | commands answered
            the orchestrator missed a result | abc | abc  | ABC  | ac   | results in the journal
            it took a result in twice        | abc | abc  | ABC  | abbc | results in the journal
            one overtook another             | abc | abc  | ACb  | acb  | the turn of c
            an old one was applied again     | abc | abc  | ABCB | abcb | the turn of b
            """)
    void fails(String fault, String decided, String sent, String answers, String heard, String complaint) {
        assertThatThrownBy(trail(decided, sent, answers, heard)::assertNoneLostOrOutOfTurn, fault)
                .hasMessageContaining(complaint);
    }

    @Test
    void aRepeatThatChangesNothingIsNoFault() {
        assertThatCode(trail("abc", "abc", "ABabC", "ababc")::assertNoneLostOrOutOfTurn)
                .doesNotThrowAnyException();
    }

    private static CommandTrail trail(String decided, String sent, String answers, String heard) {
        return new CommandTrail(
                ids(decided),
                ids(sent),
                answers.chars()
                        .mapToObj(letter -> new CommandTrail.Answer(
                                Character.toString(Character.toLowerCase(letter)),
                                Character.isUpperCase(letter) ? Outcome.APPLIED : Outcome.REFUSED))
                        .toList(),
                ids(heard));
    }

    private static List<String> ids(String letters) {
        return letters.chars().mapToObj(Character::toString).toList();
    }
}
