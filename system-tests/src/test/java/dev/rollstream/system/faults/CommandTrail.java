package dev.rollstream.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Outcome;
import java.util.List;
import java.util.Objects;

/**
 * One rollout's commands at each of their four stops, oldest first.
 *
 * @param decided the ids in the journal's decisions
 * @param sent those in rollout-commands
 * @param answers what is in command-results
 * @param heard the ids in the journal's results
 */
record CommandTrail(List<String> decided, List<String> sent, List<Answer> answers, List<String> heard) {
    record Answer(String id, Outcome outcome) {}

    /** Without the commands that are for ingest, which answers none, or the lifeline's reports, which answer none. */
    static CommandTrail read(Topics topics, RolloutKey key) {
        List<JournalEntry> journal = topics.values(Topic.JOURNAL, key);
        return new CommandTrail(
                journal.stream()
                        .map(JournalEntry::getDecision)
                        .filter(Objects::nonNull)
                        .flatMap(decision -> decision.getCommands().stream())
                        .filter(CommandTrail::isForActuator)
                        .map(Command::getId)
                        .toList(),
                topics.values(Topic.COMMANDS, key).stream()
                        .map(CommandMessage::getCommand)
                        .filter(CommandTrail::isForActuator)
                        .map(Command::getId)
                        .toList(),
                topics.values(Topic.RESULTS, key).stream()
                        .filter(CommandTrail::answersCommand)
                        .map(result -> new Answer(result.getCommandId(), result.getOutcome()))
                        .toList(),
                journal.stream()
                        .map(JournalEntry::getResult)
                        .filter(result -> result != null && answersCommand(result))
                        .map(CommandResult::getCommandId)
                        .toList());
    }

    /** For a rollout at rest. */
    void assertNoneLostOrOutOfTurn() {
        List<String> answered = answers.stream().map(Answer::id).toList();
        assertThat(decided).as("commands decided").isNotEmpty();
        assertThat(sent).as("commands sent, against those decided").isEqualTo(decided);
        assertThat(answered).as("commands answered, against those sent").hasSameElementsAs(sent);
        assertThat(heard).as("results in the journal, against those published").isEqualTo(answered);

        int furthest = -1;
        for (Answer answer : answers) {
            int turn = sent.indexOf(answer.id());
            if (answer.outcome() == Outcome.APPLIED) {
                assertThat(turn)
                        .as("the turn of %s, which was applied", answer.id())
                        .isEqualTo(furthest + 1);
            }
            furthest = Math.max(furthest, turn);
        }
    }

    private static boolean isForActuator(Command command) {
        return command.getAction().getChore() != Chore.RESEND_SNAPSHOTS;
    }

    private static boolean answersCommand(CommandResult result) {
        return !result.getCommandId().startsWith("lifeline-");
    }
}
