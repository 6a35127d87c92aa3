package dev.rollstream.system.golden;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.journal.Incident;
import dev.rollstream.cli.journal.Journals;
import dev.rollstream.cli.journal.Puppet;
import dev.rollstream.cli.journal.Recording;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.embedded.registry.EmbeddedRegistry;
import dev.rollstream.schemas.RegistryClient;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.StoredObject;
import dev.rollstream.schemas.avro.StoredRollout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Every build must read what every earlier one wrote. */
class GoldenFilesTest {
    private static final String EVERY_SET = "dev.rollstream.system.golden.Golden#all";

    /** Those of node rollouts, and the messages between orchestrators, of which only the outcome is journalled. */
    private static final Set<String> IN_NO_FLEETS_JOURNAL = Set.of(
            "ObjectState.leaderQuestion",
            "ObjectState.leaderAnswer",
            "JournalEntry.nodeCheckpoint",
            "CommandAction.changeGroup",
            "CommandAction.terminateInstance",
            "CommandAction.markNode",
            "CommandAction.changeNode",
            "CommandAction.deleteNodeClaim",
            "ObjectState.selection",
            "ObjectState.nodeRollout",
            "ObjectState.group");

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void theJournalReplaysForAsLongAsTheDeciderHasItsVersion(Golden golden) throws IOException {
        Invocation replay = Journals.readFrom(golden.journal(), "replay", "-o", "json");
        JsonNode report = Journals.json(replay);
        int entries = golden.readJournal().size();

        if (golden.deciderVersion() == Decision.VERSION) {
            assertThat(replay.status())
                    .as("decisions have changed, so raise Decider.VERSION: %s", report.at("/difference/fields"))
                    .isZero();
            assertThat(report.at("/total/entries").longValue())
                    .isEqualTo(golden.readJournal().stream()
                            .filter(entry -> entry.getFailure() == null)
                            .count());
        } else {
            assertThat(golden.deciderVersion()).isLessThan(Decision.VERSION);
            assertThat(report.at("/total/otherVersion").intValue()).isEqualTo(entries);
        }
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void aNodeRolloutsJournalReplaysAndTellsTheSameStory(Golden golden) throws IOException {
        JsonNode replay = Journals.json(Journals.readFrom(golden.nodeJournal(), "replay", "-o", "json"));
        JsonNode last = Journals.json(Journals.readFrom(
                golden.nodeJournal(), "status", "game", "--at", "2026-03-01T12:01:40Z", "-o", "json"));

        assertThat(replay.at("/result").asString())
                .isEqualTo(golden.deciderVersion() == Decision.VERSION ? "same" : "nothingCompared");
        assertThat(last.at("/nodes/asgName").asString()).isEqualTo("game-nodes");
        assertThat(last.at("/nodes/replaced").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void theJournalTellsTheSameStory(Golden golden) throws IOException {
        JsonNode audit = Journals.json(Journals.readFrom(golden.journal(), "audit", "game", "-o", "json"));
        JsonNode midway = Journals.json(Journals.readFrom(
                golden.journal(), "status", "game", "--at", Incident.MIDWAY.toString(), "-o", "json"));

        List<Tuple> releases = List.of(
                tuple("game:1", 0, "Complete"),
                tuple("game:typo", 4, "Progressing"),
                tuple("game:2", 4, "Complete"),
                // Its wait for a leader and its release are one row.
                tuple("game:typo", 4, "RolledBack"),
                tuple("game:2", 4, "Complete"));
        boolean hasWavesAndPrePull = golden.deciderVersion() >= 2;
        assertThat(audit.get("revisions"))
                .extracting(
                        row -> row.at("/images/0").asString(),
                        row -> row.at("/readyAtStart").asInt(),
                        row -> row.at("/phase").asString())
                .containsExactlyElementsOf(hasWavesAndPrePull ? releases : releases.subList(0, 3));
        assertThat(midway.at("/fleet/stableRevision").asString()).isEqualTo(Incident.OLD);
        assertThat(midway.at("/fleet/startedAt").asString()).isEqualTo("2025-03-01T12:03:00.250Z");
        assertThat(midway.at("/fleet/allocatedReplicas").asInt()).isEqualTo(3);
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void theJournalHasEveryVariantActionAndOutcomeOfItsVersion(Golden golden) throws IOException {
        Set<String> seen = new HashSet<>();
        golden.readJournal().forEach(entry -> collect(entry, seen));
        var parser = new Schema.Parser();
        parser.parse(golden.schemas().get("JournalEntry").toString());

        for (String name : List.of("JournalEntry", "CommandAction", "ObjectState", "Chore", "Outcome", "RetireGroup")) {
            Schema type = parser.getTypes().get("dev.rollstream.schemas.avro." + name);
            Stream<String> parts = type.getType() == Schema.Type.ENUM
                    ? type.getEnumSymbols().stream().filter(symbol -> !symbol.equals(type.getEnumDefault()))
                    : type.getFields().stream().map(Schema.Field::name);
            assertThat(seen)
                    .as("what Incident must bring about")
                    .containsAll(parts.map(part -> name + "." + part)
                            .filter(part -> !IN_NO_FLEETS_JOURNAL.contains(part))
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void everyValueInTheJournalIsReadAsItWasWritten(Golden golden) throws IOException {
        List<JournalEntry> read = golden.readJournal();
        List<Object> written = new ArrayList<>();
        try (var records = new DataFileReader<GenericRecord>(golden.journal().toFile(), new GenericDatumReader<>())) {
            records.forEach(record -> Optional.ofNullable(record.get("entry")).ifPresent(written::add));
        }

        assertThat(written).hasSizeGreaterThan(100);
        assertKept("journal", written, read);
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void everyValueInTheStoresIsReadAsItWasWritten(Golden golden) throws IOException {
        StoredRollout rollout = read(golden, "rollouts", StoredRollout.class).get(Puppet.KEY.toString());
        Map<String, StoredObject> objects = read(golden, "objects", StoredObject.class);

        assertThat(rollout.getSummary().getProgress().getTarget()).isEqualTo(Incident.NEW);
        assertThat(rollout.getSummary().getProgress().getStable()).isEqualTo(Incident.OLD);
        assertThat(objects.get(Puppet.KEY + "/ROLLOUT/resource")
                        .getObject()
                        .getState()
                        .getFleetRollout()
                        .getImages())
                .containsExactly("game:2");
        assertThat(objects.values()).as("a remembered deletion").anyMatch(object -> object.getObject() == null);
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void anEngineTakesUpTheStoresAndFinishesTheRollout(Golden golden) throws IOException {
        var recording = new Recording();
        recording.objects.putAll(golden.readStore("objects"));
        recording.rollouts.putAll(golden.readStore("rollouts"));
        long nextSequence = read(golden, "rollouts", StoredRollout.class)
                .get(Puppet.KEY.toString())
                .getNextSequence();

        new Puppet(recording, Incident.MIDWAY).run(Duration.ofSeconds(30));

        RolloutState last = recording.states.get(recording.states.size() - 1);
        assertThat(recording.journal.get(0).getSequence()).isEqualTo(nextSequence);
        assertThat(last.getPhase()).isEqualTo(Phase.Draining);
        assertThat(last.getFleet().getStartedAt()).isEqualTo(Incident.GOOD_RELEASE.plusMillis(250));
        assertThat(last.getFleet().getRevisions())
                .extracting(RevisionStatus::getRevision, RevisionStatus::getReady, RevisionStatus::getAllocated)
                .containsExactly(tuple(Incident.NEW, 4, 0), tuple(Incident.OLD, 0, 3));
    }

    @ParameterizedTest
    @MethodSource(EVERY_SET)
    void theRegistryKeepsItsIdsAndTakesTodaysSchemas(Golden golden, @TempDir Path scratch) throws IOException {
        JsonNode file = JsonMapper.shared().readTree(golden.registry().toFile());
        Map<String, Schema> frozen = golden.schemas();
        try (var registry = EmbeddedRegistry.start(Files.copy(golden.registry(), scratch.resolve("schemas.json")), 0)) {
            var client = new RegistryClient(registry.url());

            assertThat(client.find(1)).contains(frozen.get("Observation"));
            assertThat(client.find(file.at("/subjects/rollout-journal-value/0").intValue()))
                    .contains(frozen.get("JournalEntry"));
            for (Topic<?> topic : Topic.ALL) {
                assertThat(client.find(client.register(topic.name() + "-value", topic.schema())))
                        .contains(topic.schema());
            }
        }
    }

    private static <V extends SpecificRecord> Map<String, V> read(Golden golden, String store, Class<V> type)
            throws IOException {
        StoreFormat<V> format = StoreFormat.of(type);
        var asWritten = new BinaryMessageDecoder<GenericRecord>(
                GenericData.get(), golden.schemas().get(type.getSimpleName()));
        Map<String, V> values = new TreeMap<>();
        for (var stored : golden.readStore(store).entrySet()) {
            values.put(stored.getKey(), format.read(stored.getValue()));
            assertKept(stored.getKey(), asWritten.decode(stored.getValue()), values.get(stored.getKey()));
        }
        return values;
    }

    /** Catches what compatibility allows, such as a renamed field that now always reads as its default. */
    private static void assertKept(String path, Object written, Object read) {
        if (written instanceof GenericRecord record && read instanceof SpecificRecordBase specific) {
            for (Schema.Field field : record.getSchema().getFields()) {
                assertThat(specific.hasField(field.name()))
                        .as("%s.%s is still a field", path, field.name())
                        .isTrue();
                assertKept(path + "." + field.name(), record.get(field.pos()), specific.get(field.name()));
            }
        } else if (written instanceof List<?> items && read instanceof List<?> others) {
            assertThat(others).as(path).hasSameSizeAs(items);
            IntStream.range(0, items.size())
                    .forEach(i -> assertKept(path + "[" + i + "]", items.get(i), others.get(i)));
        } else if (written instanceof Map<?, ?> map && read instanceof Map<?, ?> other) {
            map.forEach((key, value) -> assertKept(path + "." + key, value, other.get(key.toString())));
        } else {
            assertThat(plain(read)).as(path).isEqualTo(plain(written));
        }
    }

    private static String plain(Object value) {
        return value instanceof Instant time ? Long.toString(time.toEpochMilli()) : String.valueOf(value);
    }

    private static void collect(Object value, Set<String> seen) {
        if (value instanceof IndexedRecord record) {
            record.getSchema().getFields().stream()
                    .filter(field -> record.get(field.pos()) != null)
                    .forEach(field -> {
                        seen.add(record.getSchema().getName() + "." + field.name());
                        collect(record.get(field.pos()), seen);
                    });
        } else if (value instanceof List<?> items) {
            items.forEach(item -> collect(item, seen));
        } else if (value instanceof GenericEnumSymbol<?> symbol) {
            seen.add(symbol.getSchema().getName() + "." + symbol);
        }
    }
}
