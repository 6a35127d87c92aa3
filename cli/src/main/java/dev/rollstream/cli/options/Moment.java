package dev.rollstream.cli.options;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A time on the command line. One with no zone is refused, since the reader and the cluster may be in different ones. */
public final class Moment implements ITypeConverter<Instant> {
    public static final String FORMS =
            "RFC 3339, such as 2026-03-01T12:00:00Z, or a duration ago, such as 15m or 1h30m";

    @Override
    public Instant convert(String text) {
        try {
            if (text.matches("(\\d{1,6}[dhms])+")) {
                String iso = text.replaceFirst("^(\\d+d)?", "P$1T").replaceFirst("T$", "");
                return Instant.now().minus(Duration.parse(iso));
            }
            // RFC 3339 allows a space for the T, and `date --rfc-3339` writes one.
            return OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant();
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("expected " + FORMS + ", not '" + text + "'");
        }
    }
}
