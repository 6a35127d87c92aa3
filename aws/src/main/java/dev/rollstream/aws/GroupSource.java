package dev.rollstream.aws;

import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** Where groups are read from: AWS, or a model of it. Each call may throw {@link AwsException}. */
public interface GroupSource {
    /** Has an entry for every name. */
    Map<String, GroupReading> read(Collection<String> names);

    /** Those of the instances that exist, in a group or not, and are neither shutting down nor terminated. */
    Set<String> running(Collection<String> instanceIds);
}
