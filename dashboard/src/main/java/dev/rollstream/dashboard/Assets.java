package dev.rollstream.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.runtime.Page;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files, which the build packs beside this class. */
final class Assets {
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final Pattern FILE = Pattern.compile("/([a-z]+\\.(" + String.join("|", TYPES.keySet()) + "))");
    private static final Pattern INLINE_SCRIPT = Pattern.compile("<script>(.*)</script>");

    private Assets() {}

    static Optional<Page> pageAt(String path) {
        Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
        if (!file.matches()) {
            return Optional.empty();
        }
        try (InputStream bytes = Assets.class.getResourceAsStream(file.group(1))) {
            if (bytes == null) {
                return Optional.empty();
            }
            String text = new String(bytes.readAllBytes(), UTF_8);
            List<String> scripts = INLINE_SCRIPT
                    .matcher(text)
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            return Optional.of(new Page(200, TYPES.getOrDefault(file.group(2), ""), text, scripts));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
