package dev.rollstream.system.kafka;

import static dev.rollstream.system.kafka.SecuredKafka.SECRET;
import static dev.rollstream.system.kafka.SecuredKafka.acl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rollstream.actuator.Actuator;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.TestKafka;
import dev.rollstream.cli.status.States;
import dev.rollstream.ingest.Ingest;
import dev.rollstream.ingest.signal.Sources;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.ClusterClaim;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Service;
import dev.rollstream.schemas.Topic;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.SimStage;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SecuredKafkaTest {
    private static final ConditionFactory WAIT = Awaitility.await().atMost(Duration.ofMinutes(2));
    private static final String NAME = "simple-game-server";

    @TempDir
    static Path directory;

    private static SecuredKafka kafka;

    @BeforeAll
    static void start() throws Exception {
        kafka = new SecuredKafka(directory);
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    @Test
    void theServicesRollAFleetWithTheDocumentedAclsAndLogNoPassword() throws Exception {
        var meters = new SimpleMeterRegistry();
        var nowhere = URI.create("http://127.0.0.1:" + TestKafka.freePort());
        // The topics were made beforehand, so Kafka converts nothing, and the ACLs let no earlier batch be deleted.
        try (var session = KafkaSession.open(kafka.settingsOf("orchestrator"))) {
            States.publish(session, States.of("default", "earlier"));
        }
        // Each client lists its properties at this level, and the authorizer each refusal.
        List<ILoggingEvent> log = logged(
                List.of(
                        "org.apache.kafka.clients",
                        "org.apache.kafka.common.config",
                        "org.apache.kafka.streams",
                        "kafka.authorizer.logger",
                        "dev.rollstream"),
                () -> {
                    try (var cluster = new SimulatedCluster();
                            var orchestrator = new Orchestrator(
                                    kafka.settingsOf("orchestrator"), directory.resolve("state"), null, meters);
                            var ingest = new Ingest(
                                    cluster.client(),
                                    AwsClients.ofStandIn(nowhere),
                                    Sources.NONE,
                                    "default",
                                    Set.of(),
                                    kafka.settingsOf("ingest"),
                                    meters);
                            var actuator = new Actuator(
                                    cluster.client(),
                                    AwsClients.ofStandIn(nowhere),
                                    "default",
                                    Set.of(),
                                    kafka.settingsOf("actuator"),
                                    meters)) {
                        List.of(orchestrator, ingest, actuator).parallelStream().forEach(Service::start);
                        cluster.apply(Files.readString(Path.of("../examples/fleetrollout.yaml"))
                                .replace("replicas: 10", "replicas: 1"));
                        var fleet = cluster.fleet("default", NAME);
                        WAIT.until(() -> fleet.count(SimStage.READY) == 1);
                        cluster.release("default", NAME, "game:2");
                        WAIT.until(
                                () -> fleet.count(SimStage.READY, "game:2") == 1 && fleet.count(SimStage.READY) == 1);
                        String reader = kafka.flagFor(kafka.propertiesOf("reader"));
                        WAIT.untilAsserted(() -> assertThat(
                                        Invocation.of("status", NAME, reader).out())
                                .contains("Phase:    Complete"));
                        assertThat(Invocation.of("audit", NAME, reader).status())
                                .isZero();
                    }
                    return null;
                });

        assertThat(Batches.codecs(kafka.open(), Topic.STATE.name())).isSubsetOf(Batches.PORTABLE);
        assertThat(log)
                .map(ILoggingEvent::getFormattedMessage)
                .anyMatch(line -> line.contains("grant AlterConfigs and Delete"))
                .anyMatch(line -> line.contains("sasl.jaas.config = [hidden]"))
                .noneMatch(line -> line.contains(SECRET) || line.contains("is Denied"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "actuator"})
    void onlyTheOrchestratorMayWriteACommand(String user) throws Exception {
        try (var session = KafkaSession.open(kafka.settingsOf(user));
                var producer = session.producer(Map.of())) {
            var sent = producer.send(new ProducerRecord<>(Topic.COMMANDS.name(), "key", new byte[0]));

            assertThatThrownBy(sent::get).hasCauseInstanceOf(TopicAuthorizationException.class);
        }
    }

    @Test
    void aClustersTopicThatWasMadeBeforehandNeedsNoRightToCreate() throws Exception {
        String own = Topic.COMMANDS.name() + "-eu";
        try (var other = KafkaSession.open(kafka.settingsOf("ingest"))) {
            other.claim(new ClusterClaim("us", "uid"));
        }
        // This user may read such topics, and not create them.
        try (var session = KafkaSession.open(kafka.settingsOf("orchestrator"))) {
            kafka.admin
                    .createTopics(List.of(new NewTopic(own, session.partitions(), (short) 1)))
                    .all()
                    .get();

            WAIT.untilAsserted(() -> {
                session.commandTopics().makeFor("eu");
                assertThat(session.commandTopics().toRead("eu")).contains(own);
            });
        }
    }

    static Stream<Map<String, String>> otherLogins() {
        return Stream.of(
                Map.of(
                        "sasl.mechanism",
                        "SCRAM-SHA-512",
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"reader\" password=\""
                                + SECRET + "\";"),
                Map.of(
                        "bootstrap.servers",
                        kafka.mutualTls,
                        "security.protocol",
                        "SSL",
                        "ssl.keystore.location",
                        kafka.keyStore.toString(),
                        "ssl.keystore.password",
                        SecuredKafka.STORE_PASSWORD));
    }

    @ParameterizedTest
    @MethodSource("otherLogins")
    void takesScramAndClientCertificates(Map<String, String> login) throws Exception {
        assertThat(run("reader", login, "status"))
                .returns(List.of("Showing cluster default."), Invocation::err)
                .returns(0, Invocation::status);
    }

    static Stream<Arguments> mistakes() {
        String login = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"ingest\" ";
        return Stream.of(
                arguments(Map.of("sasl.jaas.config", login + "password=\"not " + SECRET + "\";"), "refused the login"),
                arguments(
                        Map.of("sasl.jaas.config", login + "password=\"a\"" + SECRET + "\";"),
                        "sasl.jaas.config is malformed"),
                arguments(
                        Map.of(
                                "sasl.jaas.config",
                                login.replace("ingest", "stranger") + "password=\"" + SECRET + "\";"),
                        "does not let this user describe"),
                arguments(Map.of("sasl.mechanism", "SCRAM-SHA-256"), "check sasl.mechanism"),
                arguments(Map.of("security.protocol", "PLAINTEXT"), "expects TLS"),
                arguments(
                        Map.of("security.protocol", "SSL", "default.api.timeout.ms", "300"),
                        "that security.protocol is SSL there"),
                arguments(Map.of("bootstrap.servers", kafka.sasl.replace("127.0.0.1", "localhost")), "TLS handshake"),
                arguments(Map.of("ssl.truststore.location", "absent.crt"), "NoSuchFileException: absent.crt"),
                arguments(
                        Map.of(
                                "ssl.keystore.location",
                                kafka.keyStore.toString(),
                                "ssl.keystore.password",
                                "not " + SECRET),
                        "cannot connect"),
                arguments(Map.of("basic.auth.user.info", "me:" + SECRET), "HTTP 401"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void explainsAMistakeInOneLineWithoutThePassword(Map<String, String> mistake, String explanation) throws Exception {
        var refused = run(
                "orchestrator",
                mistake,
                "orchestrator",
                "--http-port=0",
                "--state-dir=" + directory.resolve("refused"));

        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err())
                .singleElement()
                .asString()
                .contains(explanation)
                .doesNotContain(SECRET);
    }

    @Test
    void trustsARegistrysOwnCaOnlyWhenToldTo() throws Exception {
        char[] password = SecuredKafka.STORE_PASSWORD.toCharArray();
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(kafka.keyStore.toFile(), password), password);
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        var server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"schema\": \"\\\"int\\\"\"}".getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        try {
            var settings = new KafkaSettings(
                    kafka.sasl,
                    URI.create("https://127.0.0.1:" + server.getAddress().getPort()),
                    "",
                    1,
                    Map.of());

            assertThatThrownBy(() -> settings.registry().find(1)).hasMessageContaining("SSLHandshakeException");
            assertThat(settings.with("schema.registry.ssl.truststore.type", "PEM")
                            .with("schema.registry.ssl.truststore.location", kafka.certificate.toString())
                            .registry()
                            .find(1))
                    .isPresent();
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "orchestrator", "actuator"})
    void theDoctorFindsNothingLackingInTheDocumentedAcls(String service) throws Exception {
        var report = doctor(service, "--service=" + service);

        assertThat(report.out())
                .anyMatch(line -> line.matches("ok +acls .*"))
                .noneMatch(line -> line.contains("may write to"));
        assertThat(report.status()).as("%s", report).isZero();
    }

    @Test
    void theDoctorNamesTheAclsThatAreLackingOrTooMany() throws Exception {
        assertThat(String.join("\n", doctor("ingest", "--service=orchestrator").out()))
                .contains(
                        "orchestrator lacks Read on rollout-events",
                        "Write on rollout-commands, rollout-state",
                        "Read on the group rollstream-orchestrator",
                        "Write on the transactional ids",
                        "Create on the topics rollstream-orchestrator-*");
        assertThat(doctor("orchestrator", "--service=actuator").out())
                .anyMatch(line -> line.matches("warn +acls +this user may write to rollout-commands.*"));
    }

    @Test
    void theDoctorTriesTheGroupOfEachReceiver(@TempDir Path folder) throws Exception {
        String receivers = "--notifications="
                + Files.writeString(
                        folder.resolve("receivers"), "receivers: {chat: {format: slack, secretDirectory: x}}");

        assertThat(doctor("ingest", "--service=orchestrator", receivers).out())
                .anyMatch(line -> line.matches("FAIL +acls .*Read on the group rollstream-notifier-chat.*"));
        assertThat(doctor("orchestrator", "--service=orchestrator", receivers).out())
                .anyMatch(line -> line.matches("ok +acls .*orchestrator and its 1 receiver.*"));
    }

    @Test
    void theDoctorCreatesNothingAndFindsATopicThatLosesRecords() throws Exception {
        kafka.grant(List.of(acl("newcomer", "All", ResourceType.TOPIC, "new-*")));
        kafka.admin
                .createTopics(List.of(new NewTopic("new-rollout-state", 1, (short) 1)))
                .all()
                .get();
        WAIT.until(() -> kafka.admin.listTopics().names().get().contains("new-rollout-state"));

        var report = doctor("newcomer", "--service=ingest", "--topic-prefix=new-", "-o", "json");

        JsonNode json = JsonMapper.shared().readTree(String.join("\n", report.out()));
        assertThat(report.status()).isEqualTo(1);
        assertThat(json.get("ok").booleanValue()).isFalse();
        assertThat(json.get("checks"))
                .map(check -> check.get("status").asString() + " "
                        + check.get("message").asString())
                .contains(
                        "ok 12 of 13 are missing, and the first service to start can create them",
                        "fail new-rollout-state has cleanup.policy=delete, which loses records: set it to compact");
        assertThat(kafka.admin.listTopics().names().get())
                .filteredOn(name -> name.startsWith("new-"))
                .hasSize(1);
        assertThat(doctor("newcomer", "--service=ingest", "--topic-prefix=new-", "--replication-factor=3")
                        .out())
                .anyMatch(line -> line.endsWith("lower --replication-factor"));
    }

    private static Invocation doctor(String user, String... arguments) throws IOException {
        return run(
                user,
                Map.of(),
                Stream.concat(Stream.of("doctor", "--skip=cluster,aws"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static Invocation run(String user, Map<String, String> changes, String... arguments) throws IOException {
        Map<String, String> properties = kafka.propertiesOf(user);
        properties.putAll(changes);
        return Invocation.of(Stream.concat(Stream.of(arguments), Stream.of(kafka.flagFor(properties)))
                .toArray(String[]::new));
    }

    private static List<ILoggingEvent> logged(List<String> names, Callable<Void> work) throws Exception {
        var appender = new ListAppender<ILoggingEvent>();
        appender.start();
        Map<Logger, Level> before = new HashMap<>();
        names.stream().map(name -> (Logger) LoggerFactory.getLogger(name)).forEach(logger -> {
            before.put(logger, logger.getLevel());
            logger.setLevel(Level.INFO);
            logger.setAdditive(false);
            logger.addAppender(appender);
        });
        try {
            work.call();
        } finally {
            before.forEach((logger, level) -> {
                logger.detachAppender(appender);
                logger.setAdditive(true);
                logger.setLevel(level);
            });
        }
        return List.copyOf(appender.list);
    }
}
