/** The commands that read rollout-journal, from Kafka or from an exported file. */
@NullMarked
package dev.rollstream.cli.journal;

import org.jspecify.annotations.NullMarked;
