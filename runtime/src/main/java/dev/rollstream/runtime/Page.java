package dev.rollstream.runtime;

import java.net.URI;
import java.util.List;

/**
 * An answer of the {@link HealthServer}. {@code type} is a media type, and the text is sent as UTF-8.
 *
 * @param inlineScripts the only scripts within the text that a browser may run
 */
public record Page(int status, String type, String text, List<String> inlineScripts) {
    public Page(int status, String type, String text) {
        this(status, type, text, List.of());
    }

    /** A trailing slash names the same page. */
    public static String pathOf(URI address) {
        String path = String.valueOf(address.getPath());
        return path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }

    static Page plain(int status, String line) {
        return new Page(status, "text/plain", line + "\n");
    }
}
