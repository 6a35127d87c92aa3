package dev.rollstream.actuator.kubernetes;

import java.util.regex.Pattern;

/**
 * Makes a message from Agones or the API server fit for Kafka. Such messages echo values, even whole objects, and a
 * template can hold secrets. So field paths and causes stay, and whatever is long or structured goes.
 */
final class Redaction {
    private static final int LONGEST_MESSAGE = 500;
    private static final int LONGEST_VALUE = 40;
    private static final int LONGEST_NAME = 200;
    static final String OMITTED = "(omitted)";
    private static final Pattern BEFORE_VALUE = Pattern.compile("(value|found): $");
    private static final Pattern BEFORE_LIKELY_SECRET =
            Pattern.compile("\\.(env|args|command|httpHeaders)\\b\\S*: \\w+ value: $");

    private Redaction() {}

    static String of(String message) {
        StringBuilder kept = new StringBuilder();
        int at = 0;
        while (at < message.length() && kept.length() <= LONGEST_MESSAGE) {
            char next = message.charAt(at);
            int end = at + 1;
            if (next == '"') {
                end = endOfQuote(message, at);
                String quote = message.substring(at, end);
                kept.append(isHarmless(quote, kept) ? quote : OMITTED);
            } else if (next == '{' || (next == '[' && startsList(message, at, kept))) {
                end = endOfStructure(message, at);
                kept.append(OMITTED);
            } else if (endsWith(kept, BEFORE_LIKELY_SECRET)) {
                end = endOfWord(message, at);
                kept.append(OMITTED);
            } else {
                kept.append(Character.isISOControl(next) ? ' ' : next);
            }
            at = end;
        }
        return kept.length() > LONGEST_MESSAGE ? kept.substring(0, LONGEST_MESSAGE) + "..." : kept.toString();
    }

    private static boolean isHarmless(String quote, StringBuilder before) {
        boolean looksLikeDump = quote.contains("{") || quote.contains("\\");
        int longest = endsWith(before, BEFORE_VALUE) ? LONGEST_VALUE : LONGEST_NAME;
        return !looksLikeDump && quote.length() <= longest && !endsWith(before, BEFORE_LIKELY_SECRET);
    }

    /** Brackets also hold an index, or several errors. */
    private static boolean startsList(String message, int at, StringBuilder before) {
        return endsWith(before, BEFORE_VALUE) || message.startsWith("map[", at - 3);
    }

    private static boolean endsWith(StringBuilder text, Pattern ending) {
        return !text.isEmpty()
                && text.charAt(text.length() - 1) == ' '
                && ending.matcher(text).find();
    }

    private static int endOfWord(String message, int start) {
        int end = start + 1;
        while (end < message.length() && ":,{[ \"".indexOf(message.charAt(end)) < 0) {
            end++;
        }
        return end;
    }

    private static int endOfQuote(String message, int start) {
        int at = start + 1;
        while (at < message.length() && message.charAt(at) != '"') {
            at += message.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at + 1, message.length());
    }

    private static int endOfStructure(String message, int start) {
        int depth = 0;
        int at = start;
        do {
            char next = message.charAt(at);
            if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
            at = next == '"' ? endOfQuote(message, at) : at + 1;
        } while (depth > 0 && at < message.length());
        return at;
    }
}
