package dev.rollstream.cli.manifest;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * What kubectl takes an unquoted YAML value for. That is neither YAML 1.1 nor 1.2, so no Java library agrees with it:
 * {@code y} and {@code on} are true, {@code 010} and {@code 0o10} are 8, {@code 1e3} is 1000, and {@code 1:30} and
 * dates are text.
 */
final class PlainScalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE");
    private static final Pattern FALSE = Pattern.compile("n|N|no|No|NO|off|Off|OFF|false|False|FALSE");
    private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0x([0-9a-f]{1,64})|0o?([0-7]{1,64})|0b([01]{1,64})|(0|[1-9][0-9]{0,63}))");
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)(e[-+]?[0-9]+)?");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2, 10};

    private PlainScalars() {}

    static JsonNode read(String text) {
        if (NULL.matcher(text).matches()) {
            return NODES.nullNode();
        }
        if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
            return NODES.booleanNode(TRUE.matcher(text).matches());
        }
        if (NOT_FINITE.matcher(text).matches()) {
            return NODES.numberNode(Double.NaN);
        }
        String digits = text.startsWith("_") ? text : text.replace("_", "").toLowerCase(Locale.ROOT);
        return integer(digits).or(() -> real(digits)).orElseGet(() -> NODES.stringNode(text));
    }

    private static Optional<JsonNode> integer(String digits) {
        Matcher parts = INTEGER.matcher(digits);
        for (int group = 2; parts.matches() && group <= parts.groupCount(); group++) {
            if (parts.group(group) != null) {
                var value = new BigInteger(parts.group(1) + parts.group(group), RADIX_OF_GROUP[group]);
                return value.bitLength() <= Long.SIZE ? Optional.of(whole(value)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private static Optional<JsonNode> real(String digits) {
        double value = FLOAT.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        return Double.isFinite(value) ? Optional.of(number(value)) : Optional.empty();
    }

    /** A whole value reaches the API server as an integer, however it was written. */
    static JsonNode number(double value) {
        boolean isWhole = value == Math.rint(value) && Math.abs(value) < Long.MAX_VALUE;
        return isWhole ? whole(BigDecimal.valueOf(value).toBigInteger()) : NODES.numberNode(value);
    }

    /** The narrowest node, as Jackson's parser gives, so that equal trees compare as equal. */
    private static JsonNode whole(BigInteger value) {
        if (value.bitLength() < Integer.SIZE) {
            return NODES.numberNode(value.intValue());
        }
        return value.bitLength() < Long.SIZE ? NODES.numberNode(value.longValue()) : NODES.numberNode(value);
    }
}
