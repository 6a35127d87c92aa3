package dev.rollstream.schemas;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * A schema of ours as {@link LayoutReader} and {@link LayoutWriter} walk it. Avro's own codecs spend several calls through
 * interfaces on each field, and an envelope is mostly null fields. Thread-safe.
 */
final class Layout {
    enum Kind {
        RECORD,
        NULLABLE,
        ARRAY,
        MAP,
        ENUM,
        STRING,
        BYTES,
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        TIMESTAMP
    }

    final Schema schema;
    final Kind kind;

    /** A record's fields, or the one type that a nullable, an array or a map holds. */
    final Layout[] parts;

    /** Which branch of a nullable is the null. */
    final int nullIndex;

    private final SpecificData model;

    /** Found on first use, since loading a generated class parses its schema, and a command meets few of them. */
    private volatile GenericData.@Nullable InstanceSupplier constructor;

    private volatile Object @Nullable [] symbols;

    private Layout(Schema schema, SpecificData model, Map<String, Layout> records) {
        this.schema = schema;
        this.model = model;
        this.kind = kindOf(schema);
        this.nullIndex = kind == Kind.NULLABLE && !schema.getTypes().get(0).isNullable() ? 1 : 0;
        Schema[] held = switch (kind) {
            case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
            case NULLABLE -> new Schema[] {schema.getTypes().get(1 - nullIndex)};
            case ARRAY -> new Schema[] {schema.getElementType()};
            case MAP -> new Schema[] {schema.getValueType()};
            default -> new Schema[0];
        };
        this.parts = new Layout[held.length];
        if (kind == Kind.RECORD) {
            // Before its fields, since one may hold the record's own type.
            records.put(schema.getFullName(), this);
        }
        Arrays.setAll(
                parts,
                index -> Objects.requireNonNullElseGet(
                        records.get(held[index].getFullName()), () -> new Layout(held[index], model, records)));
    }

    static Layout of(Schema schema, SpecificData model) {
        return new Layout(schema, model, new HashMap<>());
    }

    SpecificRecordBase newRecord() {
        GenericData.InstanceSupplier known = constructor;
        if (known == null) {
            known = model.getNewRecordSupplier(schema);
            constructor = known;
        }
        return (SpecificRecordBase) known.newInstance(null, schema);
    }

    /** A generated enum has its symbols in the order of the schema. */
    Object symbol(int index) {
        Object[] known = symbols;
        if (known == null) {
            known = model.getClass(schema).getEnumConstants();
            symbols = known;
        }
        return known[index];
    }

    private static Kind kindOf(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.TimestampMillis) {
            return Kind.TIMESTAMP;
        } else if (schema.isUnion() && schema.isNullable() && schema.getTypes().size() == 2) {
            return Kind.NULLABLE;
        }
        return Arrays.stream(Kind.values())
                .filter(kind -> schema.getLogicalType() == null
                        && kind.name().equals(schema.getType().name()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Layout has no kind for the Avro type " + schema));
    }
}
