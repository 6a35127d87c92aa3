package dev.rollstream.sim.api;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Label and field selectors. */
final class Selectors {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern TERM = Pattern.compile(
            "(?<absent>!)?(?<key>[\\w./-]+)(?:\\s*(?<operator>==|!=|=)\\s*(?<value>[\\w./:-]*)|\\s+(?<set>in|notin)\\s*\\((?<values>[^)]*)\\))?");

    private Selectors() {}

    /** An empty namespace or selector matches everything. */
    static Predicate<JsonNode> of(String namespace, String labels, String fields) {
        return parse(
                        labels,
                        (object, key) -> object.path("metadata").path("labels").path(key))
                .and(parse(fields, (object, key) -> object.at("/" + key.replace('.', '/'))))
                .and(object -> namespace.isEmpty()
                        || namespace.equals(
                                object.path("metadata").path("namespace").stringValue("")));
    }

    private static Predicate<JsonNode> parse(String selector, BiFunction<JsonNode, String, JsonNode> lookUp) {
        return COMMA_OUTSIDE_BRACKETS
                .splitAsStream(selector)
                .filter(term -> !term.isBlank())
                .map(term -> term(term.strip(), lookUp))
                .reduce(object -> true, Predicate::and);
    }

    private static Predicate<JsonNode> term(String text, BiFunction<JsonNode, String, JsonNode> lookUp) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw StatusException.badRequest("unable to parse the selector " + text);
        }
        String key = term.group("key");
        String values = term.group("value") != null ? term.group("value") : term.group("values");
        List<String> wanted =
                values == null ? List.of() : List.of(values.strip().split("\\s*,\\s*", -1));
        Predicate<JsonNode> matches = object -> {
            JsonNode found = lookUp.apply(object, key);
            return !found.isMissingNode() && (wanted.isEmpty() || wanted.contains(found.asString("")));
        };
        boolean negated = term.group("absent") != null
                || "!=".equals(term.group("operator"))
                || "notin".equals(term.group("set"));
        return negated ? matches.negate() : matches;
    }
}
