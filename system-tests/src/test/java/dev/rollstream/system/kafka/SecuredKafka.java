package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.cli.options.KafkaOptions;
import dev.rollstream.embedded.broker.EmbeddedBroker;
import dev.rollstream.embedded.registry.EmbeddedRegistry;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.MetadataTopic;
import dev.rollstream.runtime.TopicSettings;
import dev.rollstream.schemas.Topic;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import picocli.CommandLine;

/** A broker with TLS, SASL and Kafka's own authorizer, and a registry with a password. Its users have the ACLs in the docs. */
public final class SecuredKafka implements AutoCloseable {
    /** Every password has it, so that one search finds any of them. */
    public static final String SECRET = "hunter2";

    public static final String REGISTRY_USER = "rollstream";
    public static final String REGISTRY_PASSWORD = SECRET + " $${x}%41+@/:";
    public static final String STORE_PASSWORD = SECRET + "-store";

    private static final List<String> USERS = List.of("ingest", "orchestrator", "actuator", "reader");
    private static final String PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    public final Path keyStore;
    public final Path certificate;
    public final String sasl = "127.0.0.1:" + TestKafka.freePort();
    public final String mutualTls = "127.0.0.1:" + TestKafka.freePort();
    public final Admin admin;
    public final EmbeddedRegistry registry;

    private final Path directory;
    private final EmbeddedBroker broker;

    public SecuredKafka(Path directory) throws Exception {
        this.directory = directory;
        keyStore = directory.resolve("store.p12");
        certificate = directory.resolve("ca.crt");
        makeCertificate();
        registry = EmbeddedRegistry.start(
                directory.resolve("schemas.json"),
                new InetSocketAddress("127.0.0.1", 0),
                Optional.of(REGISTRY_USER + ":" + REGISTRY_PASSWORD));
        broker = EmbeddedBroker.start(directory.resolve("kafka"), 0, this::secure);
        admin = Admin.create(Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()));
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("reader", scram, SECRET)))
                .all()
                .get();
        grant(documentedAcls());
        var topics = TopicSettings.withPartitions(1);
        admin.createTopics(Stream.concat(
                                Topic.ALL.stream()
                                        .map(topic -> new NewTopic(topic.name(), 1, (short) 1)
                                                .configs(topics.configOf(topic))),
                                Stream.of(new NewTopic(MetadataTopic.NAME, 1, (short) 1).configs(Topic.COMPACTED)))
                        .toList())
                .all()
                .get();
        await().until(() -> admin.listTopics().names().get().size() == Topic.ALL.size() + 1);
    }

    /** The address of the listener that asks for no login. */
    String open() {
        return broker.bootstrapServers();
    }

    /** The client properties of a user who logs in with PLAIN over TLS, the addresses among them. */
    public Map<String, String> propertiesOf(String user) {
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                sasl,
                "schema.registry.url",
                registry.url().toString(),
                "basic.auth.user.info",
                REGISTRY_USER + ":" + REGISTRY_PASSWORD,
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "%s username=\"%s\" password=\"%s\";".formatted(PLAIN_LOGIN, user, SECRET),
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                certificate.toString()));
    }

    /** Writes them to a file, and gives the argument that names it. */
    public String flagFor(Map<String, String> properties) throws IOException {
        Path file = Files.createTempFile(directory, "client", ".properties");
        var stored = new Properties();
        stored.putAll(properties);
        try (var writer = Files.newBufferedWriter(file)) {
            stored.store(writer, null);
        }
        return "--kafka-config=" + file;
    }

    public KafkaSettings settingsOf(String user) throws IOException {
        return CommandLine.populateCommand(new KafkaOptions(), flagFor(propertiesOf(user)))
                .settings(1);
    }

    public void grant(List<AclBinding> acls) throws Exception {
        admin.createAcls(acls).all().get();
        await().until(() ->
                admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(acls));
    }

    public static AclBinding acl(String user, String operation, ResourceType type, String name) {
        boolean prefixed = name.endsWith("*");
        return new AclBinding(
                new ResourcePattern(type, name.replace("*", ""), prefixed ? PatternType.PREFIXED : PatternType.LITERAL),
                new AccessControlEntry(
                        "User:" + user, "*", AclOperation.fromString(operation), AclPermissionType.ALLOW));
    }

    private static List<AclBinding> documentedAcls() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("../docs/reference/kafka.md")).stream()
                .dropWhile(line -> !line.equals("| Resource | " + String.join(" | ", USERS) + " |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .toList();
        List<AclBinding> acls = new ArrayList<>();
        for (String row : rows) {
            String[] cells = row.split("\\|", -1);
            ResourceType type = row.startsWith("| Topic")
                    ? ResourceType.TOPIC
                    : row.startsWith("| Group") ? ResourceType.GROUP : ResourceType.TRANSACTIONAL_ID;
            Pattern.compile("`(.+?)`")
                    .matcher(cells[1])
                    .results()
                    .forEach(name -> USERS.forEach(user -> Pattern.compile("\\w+")
                            .matcher(cells[2 + USERS.indexOf(user)])
                            .results()
                            .forEach(operation -> acls.add(acl(user, operation.group(), type, name.group(1))))));
        }
        assertThat(acls).isNotEmpty();
        return acls;
    }

    /** The listener without TLS stays, for the broker itself and for the administrator. */
    private void secure(Map<String, Object> config) {
        String listeners = ",SASL_SSL://" + sasl + ",SSL://" + mutualTls;
        config.merge("listeners", listeners, (open, secured) -> open + "" + secured);
        config.merge("advertised.listeners", listeners, (open, secured) -> open + "" + secured);
        config.put(
                "listener.security.protocol.map", "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL");
        config.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        config.put("super.users", "User:ANONYMOUS");
        config.put("ssl.keystore.location", keyStore.toString());
        config.put("ssl.keystore.password", STORE_PASSWORD);
        config.put("ssl.truststore.type", "PEM");
        config.put("ssl.truststore.location", certificate.toString());
        config.put("listener.name.ssl.ssl.client.auth", "required");
        config.put("ssl.principal.mapping.rules", "RULE:^CN=(.*)$/$1/");
        config.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512," + MskLogins.MECHANISM);
        String users = Stream.concat(USERS.stream(), Stream.of("stranger", "newcomer"))
                .map(user -> " user_%s=\"%s\"".formatted(user, SECRET))
                .collect(Collectors.joining());
        config.put("listener.name.sasl_ssl.plain.sasl.jaas.config", PLAIN_LOGIN + users + ";");
        config.put(
                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;");
        config.put("listener.name.sasl_ssl.aws_msk_iam.sasl.jaas.config", PLAIN_LOGIN + ";");
        MskLogins.install();
    }

    /** One self-signed certificate is the broker's, its own CA, and that of the client named reader. */
    private void makeCertificate() throws Exception {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "only",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=reader",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keyStore.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        byte[] encoded = KeyStore.getInstance(keyStore.toFile(), STORE_PASSWORD.toCharArray())
                .getCertificate("only")
                .getEncoded();
        Files.writeString(
                certificate,
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded)
                        + "\n-----END CERTIFICATE-----\n");
    }

    @Override
    public void close() {
        try (registry;
                broker) {
            admin.close();
        }
    }
}
