package dev.rollstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.rollstream.cli.status.StateText;
import dev.rollstream.runtime.Daemons;
import dev.rollstream.runtime.NonCreatingClients;
import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.common.TopicPartition;

/**
 * Loads the classes that the operators' commands use, for {@code libexec/archive-classes}. Only code that has run gets its
 * lambdas into an archive, so it runs some against stand-ins on loopback, and loads what lies past those by its package.
 */
final class ClassPreloader {
    private static final List<String> PACKAGES = List.of(
            "dev/rollstream/audit/",
            "dev/rollstream/cli/",
            "dev/rollstream/kubernetes/",
            "dev/rollstream/runtime/",
            "dev/rollstream/schemas/",
            "net/jpountz/",
            "org/apache/avro/generic/",
            "org/apache/avro/io/",
            "org/apache/kafka/clients/consumer/internals/",
            "org/apache/kafka/common/compress/",
            "org/apache/kafka/common/protocol/",
            "org/apache/kafka/common/record/",
            "org/apache/kafka/common/requests/");

    private static final byte[] ROLLOUT = """
            {"apiVersion": "rollstream.dev/v1", "kind": "FleetRollout", "metadata": {"name": "game", "uid": "1"},
             "spec": {"replicas": 1, "template": {}}, "status": {"cluster": "default"}}
            """.getBytes(UTF_8);

    private ClassPreloader() {}

    public static void main(String[] arguments) throws IOException, NoSuchAlgorithmException {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        Path folder = Files.createTempDirectory("rollstream-classes");
        Path kubeconfig = folder.resolve("kubeconfig");
        Path properties = folder.resolve("kafka.properties");
        HttpServer api = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        api.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, ROLLOUT.length);
                exchange.getResponseBody().write(ROLLOUT);
            }
        });
        api.start();
        try (var silentBroker = new ServerSocket(0, 0, loopback)) {
            String url = "http://127.0.0.1:" + api.getAddress().getPort();
            String broker = "127.0.0.1:" + silentBroker.getLocalPort();
            Files.writeString(kubeconfig, """
                    current-context: it
                    clusters: [{name: it, cluster: {server: "%s"}}]
                    users: [{name: it, user: {token: none}}]
                    contexts: [{name: it, context: {cluster: it, user: it}}]
                    """.formatted(url));
            Files.writeString(properties, "bootstrap.servers=" + broker + "\ndefault.api.timeout.ms=300\n");
            System.setProperty("kubeconfig", kubeconfig.toString());
            run("--help");
            run("history", "game");
            run("status", "--kafka-config=" + properties);
            poll(broker);
        } finally {
            api.stop(0);
            for (Path made : List.of(kubeconfig, properties, folder)) {
                Files.deleteIfExists(made);
            }
        }
        SSLEngine tls = SSLContext.getDefault().createSSLEngine();
        tls.setUseClientMode(true);
        tls.beginHandshake();
        showStates();
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            loadPackagesOf(jar);
        }
        Daemons.stopHttpClients();
        System.exit(0);
    }

    /** It may well fail, since the stand-ins say so little. */
    private static void run(String... arguments) {
        var nowhere = new PrintWriter(Writer.nullWriter());
        Rollstream.run(nowhere, nowhere, arguments);
    }

    private static void poll(String broker) {
        var consumer = NonCreatingClients.bytesConsumer(Map.of("bootstrap.servers", broker));
        consumer.assign(List.of(new TopicPartition(Topic.STATE.name(), 0)));
        consumer.poll(Duration.ofMillis(100));
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    /** Random ones reach most of the wording. */
    private static void showStates() throws IOException {
        Schema schema = Topic.STATE.schema();
        DatumReader<RolloutState> reader = AvroTypes.reader(RolloutState.class, schema);
        for (Object random : new RandomData(schema, 20, 1L)) {
            var bytes = new ByteArrayOutputStream();
            new GenericDatumWriter<>(schema).write(random, EncoderFactory.get().directBinaryEncoder(bytes, null));
            RolloutState state = reader.read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
            try {
                Json.ascii(state);
                StateText.table(List.of(state), Instant.EPOCH);
                StateText.detail(state, Instant.EPOCH);
            } catch (RuntimeException noOrchestratorWritesThat) {
                // What ran until then is loaded.
            }
        }
    }

    private static void loadPackagesOf(String jar) throws IOException {
        try (var file = new JarFile(jar);
                Stream<String> names = file.stream().map(ZipEntry::getName)) {
            names.filter(name -> name.endsWith(".class") && PACKAGES.stream().anyMatch(name::startsWith))
                    .forEach(name ->
                            load(name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
            // No command can use it either.
        }
    }
}
