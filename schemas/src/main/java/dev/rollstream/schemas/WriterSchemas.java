package dev.rollstream.schemas;

import java.util.Optional;
import org.apache.avro.Schema;

/** Finds the schema that a record was written with. */
@FunctionalInterface
public interface WriterSchemas {
    /**
     * Empty when no Avro schema has this id.
     *
     * @throws RegistryException when that cannot be told now
     */
    Optional<Schema> find(int id);
}
