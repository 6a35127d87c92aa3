package dev.rollstream.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.schemas.RegistryException.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Speaks the REST API of Confluent's schema registry. The URL's user info is sent as basic auth, and never shown. */
public final class RegistryClient implements WriterSchemas {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryClient.class);
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    /** Built beside the caller, since it reads the trust store, which was a tenth of the time of a short command. */
    private final CompletableFuture<HttpClient> http;

    private final String base;
    private final @Nullable String credentials;

    public RegistryClient(URI url) {
        this(url, Optional.empty());
    }

    public RegistryClient(URI url, Optional<SSLContext> tls) {
        var builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
        tls.ifPresent(builder::sslContext);
        this.http = CompletableFuture.supplyAsync(builder::build);
        this.base = withoutCredentials(url);
        this.credentials = url.getUserInfo();
    }

    /** The URL as it may be shown. */
    public static String withoutCredentials(URI url) {
        String authority = String.valueOf(url.getRawAuthority());
        String path = Optional.ofNullable(url.getRawPath()).orElse("").replaceAll("/+$", "");
        return url.getScheme() + "://" + authority.substring(authority.lastIndexOf('@') + 1) + path;
    }

    /**
     * Adds the schema to the subject unless it is there, and gives the schema's id. A subject of another type is refused,
     * and left as it is.
     */
    public int register(String subject, Schema schema) {
        Optional<String> other = typeOf(subject).filter(type -> !type.equals(schema.getFullName()));
        if (other.isPresent()) {
            throw new RegistryException(
                    Kind.REFUSED,
                    "the subject %s in the schema registry at %s is another program's, of the type %s, so this needs another --topic-prefix"
                            .formatted(subject, base, other.get()),
                    null);
        }
        String name = URLEncoder.encode(subject, UTF_8);
        // The level only guards the subject against other writers, and many registries leave it to an administrator.
        Answer configured = send("PUT", "/config/" + name, body("compatibility", "FULL_TRANSITIVE"));
        if (!configured.ok()) {
            LOG.debug("{} keeps the registry's compatibility level (HTTP {})", subject, configured.status());
        }
        Answer registered = send("POST", "/subjects/" + name + "/versions", body("schema", schema.toString()));
        // A user who may only read can still use a schema that was registered for it.
        Answer found =
                registered.ok() ? registered : send("POST", "/subjects/" + name, body("schema", schema.toString()));
        if (!found.ok() || !found.json().path("id").isInt()) {
            throw refusal("register the schema of " + subject, registered);
        }
        return found.json().path("id").intValue();
    }

    /** The full name of the subject's latest schema, or its format if that is not Avro. Empty if the subject is new. */
    public Optional<String> typeOf(String subject) {
        Answer answer = send(
                "GET", "/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions/latest", BodyPublishers.noBody());
        if (answer.isRegistrysNotFound()) {
            return Optional.empty();
        }
        if (!answer.ok() || !answer.json().path("schema").isString()) {
            throw refusal("give the schema of " + subject, answer);
        }
        return Optional.of(avroIn(answer)
                .map(Schema::getFullName)
                .orElse(answer.json().path("schemaType").stringValue("unknown")));
    }

    @Override
    public Optional<Schema> find(int id) {
        Answer answer = send("GET", "/schemas/ids/" + id, BodyPublishers.noBody());
        if (answer.isRegistrysNotFound()) {
            return Optional.empty();
        }
        if (!answer.ok() || !answer.json().path("schema").isString()) {
            throw refusal("give schema " + id, answer);
        }
        return avroIn(answer);
    }

    private static Optional<Schema> avroIn(Answer answer) {
        try {
            return Optional.of(
                    new Schema.Parser().parse(answer.json().path("schema").stringValue()));
        } catch (RuntimeException notAvro) {
            return Optional.empty();
        }
    }

    /** Whether the subject is new, or would take this schema. It changes nothing. */
    public boolean accepts(String subject, Schema schema) {
        Answer answer = send(
                "POST",
                "/compatibility/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions/latest",
                body("schema", schema.toString()));
        if (answer.isRegistrysNotFound()) {
            return true;
        }
        if (!answer.ok() || !answer.json().path("is_compatible").isBoolean()) {
            throw refusal("compare the schema of " + subject, answer);
        }
        return answer.json().path("is_compatible").booleanValue();
    }

    private static HttpRequest.BodyPublisher body(String field, String value) {
        return BodyPublishers.ofString(Json.object().put(field, value).toString());
    }

    private Answer send(String method, String path, HttpRequest.BodyPublisher body) {
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .method(method, body)
                .timeout(TIMEOUT)
                .header("Accept", MEDIA_TYPE + ", application/json")
                .header("Content-Type", MEDIA_TYPE);
        if (credentials != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        try {
            return Answer.of(http.join().send(request.build(), BodyHandlers.ofString()));
        } catch (IOException e) {
            String why = e instanceof ConnectException ? "no connection" : e.toString();
            Kind kind = e instanceof SSLHandshakeException && e.getCause() instanceof CertificateException
                    ? Kind.UNTRUSTED
                    : Kind.AWAY;
            throw new RegistryException(kind, "cannot reach the schema registry at " + base + " (" + why + ")", e);
        } catch (CompletionException e) {
            throw new RegistryException(
                    Kind.UNTRUSTED,
                    "cannot set up TLS for the schema registry (" + e.getMessage()
                            + "): check Java's trust store, and any javax.net.ssl properties",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RegistryException("interrupted while waiting for the schema registry at " + base, e);
        }
    }

    private RegistryException refusal(String task, Answer answer) {
        String why = answer.json().path("message").stringValue("not a schema registry's answer");
        return new RegistryException(
                answer.kindOfFailure(),
                "the schema registry at %s did not %s (HTTP %d: %s)".formatted(base, task, answer.status(), why),
                null);
    }

    private record Answer(int status, JsonNode json) {
        static Answer of(HttpResponse<String> response) {
            try {
                return new Answer(response.statusCode(), Json.MAPPER.readTree(response.body()));
            } catch (JacksonException notJson) {
                return new Answer(response.statusCode(), MissingNode.getInstance());
            }
        }

        /** A bare 404 may be a proxy's. Taking its word would turn sound records into dead letters. */
        boolean isRegistrysNotFound() {
            return status == 404 && json.path("error_code").asInt(0) / 100 == 404;
        }

        /** What does not come from a registry comes from a proxy that has none to ask. */
        Kind kindOfFailure() {
            if (status == 401 || status == 403) {
                return Kind.DENIED;
            }
            return status >= 500 || status == 408 || status == 429 || !json.has("error_code")
                    ? Kind.AWAY
                    : Kind.REFUSED;
        }

        boolean ok() {
            return status / 100 == 2;
        }
    }
}
