package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Headless Chromium, through the WebDriver protocol of the chromedriver on PATH. It calls nothing but 127.0.0.1. */
final class Browser implements AutoCloseable {
    static final int PHONE_WIDTH = 380;

    private static final JsonMapper JSON = JsonMapper.shared();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port = freePort();
    private final Program driver;
    private final String session;

    Browser(Path directory) throws IOException, InterruptedException {
        driver = new Program(
                "chromedriver",
                new ProcessBuilder("chromedriver", "--port=" + port),
                () -> send("GET", "/status", null).path("ready").asBoolean());
        driver.start();
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + directory.resolve("chromium")));
        // Chromium does not start as root without it.
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        var wanted = Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "ALL"));
        session = "/session/"
                + send("POST", "/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .path("sessionId")
                        .asString();
    }

    void open(String address) throws IOException, InterruptedException {
        post("/url", Map.of("url", address));
    }

    void show(int width, int height, String colourScheme) throws IOException, InterruptedException {
        emulate(width, height, false);
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    void showPhone() throws IOException, InterruptedException {
        emulate(PHONE_WIDTH, 740, true);
    }

    void back() throws IOException, InterruptedException {
        post("/back", Map.of());
    }

    void awaitText(String selector, String text) {
        Program.WAIT
                .atMost(Duration.ofSeconds(Long.getLong("patience", 180)))
                .untilAsserted(() -> assertThat(texts(selector)).as(selector).anyMatch(found -> found.contains(text)));
    }

    /** The text of each element that the selector finds. */
    List<String> texts(String selector) throws IOException, InterruptedException {
        return run("return [...document.querySelectorAll(arguments[0])].map(found => found.textContent)", selector)
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    JsonNode run(String script, Object... arguments) throws IOException, InterruptedException {
        return post("/execute/sync", Map.of("script", script, "args", arguments));
    }

    /** The JSON at an address that is relative to the page. */
    JsonNode fetch(String address) throws IOException, InterruptedException {
        return run("return fetch(arguments[0]).then(answer => answer.json())", address);
    }

    /** It leaves the pointer over the element's middle. */
    void click(String selector) throws IOException, InterruptedException {
        post(element(selector) + "/click", Map.of());
    }

    void hover(String selector) throws IOException, InterruptedException {
        JsonNode middle = pointIn(selector, 0.5);
        pointAt(middle.path("x").asInt(), middle.path("y").asInt());
    }

    void pointAt(int x, int y) throws IOException, InterruptedException {
        devTools("Input.dispatchMouseEvent", Map.of("type", "mouseMoved", "x", x, "y", y));
    }

    void tap(String selector) throws IOException, InterruptedException {
        tap(selector, 0.5);
    }

    /** With a finger, at this share of the element's width. */
    void tap(String selector, double across) throws IOException, InterruptedException {
        var finger = List.of(pointIn(selector, across));
        devTools("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", finger));
        devTools("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    /** Returns how far the page is then scrolled. */
    int scrollTo(String selector) throws IOException, InterruptedException {
        return run(
                        "document.querySelector(arguments[0]).scrollIntoView({block: 'center'}); return Math.round(scrollY)",
                        selector)
                .asInt();
    }

    void type(String selector, String keys) throws IOException, InterruptedException {
        post(element(selector) + "/value", Map.of("text", keys));
    }

    /** What has reached the console since the last call: exceptions, and violations of the page's policy. */
    List<String> complaints() throws IOException, InterruptedException {
        return post("/se/log", Map.of("type", "browser"))
                .valueStream()
                .filter(line -> !line.path("source").asString().equals("network"))
                .map(line -> line.path("message").asString())
                .toList();
    }

    /** Into target/faults. */
    void screenshot(String name) throws IOException, InterruptedException {
        // Two frames on, the page has answered a change of size.
        post(
                "/execute/async",
                Map.of(
                        "script",
                        "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))",
                        "args",
                        List.of()));
        byte[] png = Base64.getDecoder()
                .decode(send("GET", session + "/screenshot", null).asString());
        Files.write(Path.of("target/faults", name + ".png"), png);
    }

    private JsonNode pointIn(String selector, double across) throws IOException, InterruptedException {
        return run("""
                const box = document.querySelector(arguments[0]).getBoundingClientRect();
                return {x: box.x + box.width * arguments[1], y: box.y + box.height / 2}""", selector, across);
    }

    private void emulate(int width, int height, boolean phone) throws IOException, InterruptedException {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", phone));
        devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", phone));
    }

    private String element(String selector) throws IOException, InterruptedException {
        return "/element/"
                + post("/element", Map.of("using", "css selector", "value", selector))
                        .iterator()
                        .next()
                        .asString();
    }

    private void devTools(String command, Map<String, Object> parameters) throws IOException, InterruptedException {
        post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    private JsonNode post(String path, Map<String, Object> body) throws IOException, InterruptedException {
        return send("POST", session + path, body);
    }

    private JsonNode send(String method, String path, Object body) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(3))
                .method(
                        method,
                        body == null
                                ? BodyPublishers.noBody()
                                : BodyPublishers.ofString(JSON.writeValueAsString(body)));
        var response = http.send(request.build(), BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("chromedriver answered " + path + " with " + response.body());
        }
        return JSON.readTree(response.body()).path("value");
    }

    @Override
    public void close() throws IOException, InterruptedException {
        try {
            send("DELETE", session, null);
        } finally {
            driver.kill();
        }
    }
}
